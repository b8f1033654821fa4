/// An app's rows, and the ways from an action or a name to one.
final class Table {
    let rows: [AnyRow]
    private let plainRows: [AnyRow]
    private let openAction: (Box) -> Any

    init(_ rows: [AnyRow], openAction: @escaping (Box) -> Any) throws(ConsoleError) {
        try rows.map(\.name).requireDistinctWords(of: "rows")
        for row in rows {
            if let type = row.payloadType, row.parameters.isEmpty {
                throw .mistake(
                    "the row `\(row.name)` carries \(type), which is not Codable; give it an `argument:`"
                )
            }
            for texts in row.samples {
                try Spelling(row: row, texts: texts).check()
            }
            try row.parameters.map(\.name).requireDistinctWords(of: "arguments of `\(row.name)`")
        }
        (self.rows, self.openAction) = (rows, openAction)
        plainRows = rows.filter { $0.payloadType == nil }
    }

    func find(_ action: Box) throws(ConsoleError) -> Spelling {
        for row in plainRows where row.texts((), action) != nil {
            return Spelling(row: row, texts: [])
        }
        // A case cannot be taken apart without a pattern, so each layer is offered to the rows.
        var part = openAction(action)
        while true {
            let partType = ObjectIdentifier(type(of: part))
            for row in rows where row.payloadType.map(ObjectIdentifier.init) == partType {
                if let texts = row.texts(part, action) { return Spelling(row: row, texts: texts) }
            }
            let mirror = Mirror(reflecting: part)
            // A tuple's labels are in its type, and need not be in that of a row.
            for row in mirror.displayStyle == .tuple ? rows : [] {
                if let texts = row.texts(part, action) { return Spelling(row: row, texts: texts) }
            }
            guard mirror.displayStyle != .class, let inner = mirror.children.first else { break }
            part = inner.value
        }
        throw .mistake(
            "the action \(spelling(of: openAction(action)).prefix(80)) has no row that takes its payload whole"
        )
    }

    /// The action that a recording holds.
    func action(named name: String, payload: [String: String]) throws(ConsoleError) -> Box {
        guard let row = rows.first(where: { $0.name == name }) else {
            throw ConsoleError(
                "damaged: there is no action \(name.prefix(40).description.asArgument)")
        }
        let texts = row.parameters.map { payload[$0.name] }
        for (parameter, text) in zip(row.parameters, texts) {
            if let text {
                guard parameter.accepts(text) else {
                    throw ConsoleError("damaged: the payload's \"\(parameter.name)\" is not valid")
                }
            } else if !parameter.isOptional {
                throw ConsoleError("damaged: the payload lacks \"\(parameter.name)\"")
            }
        }
        guard let action = row.action(texts) else {
            throw ConsoleError("damaged: the payload is not valid")
        }
        return action
    }
}

extension [String] {
    /// Refuses names that a line could not spell, or could not tell apart.
    func requireDistinctWords(of things: String) throws(ConsoleError) {
        var seen: Set<String> = []
        for word in self {
            guard word.asArgument == word, !word.hasPrefix("#") else {
                throw .mistake("among the \(things), \(word.asArgument) is not one plain word")
            }
            guard seen.insert(word.lowercased()).inserted else {
                throw .mistake("two \(things) are called `\(word)`")
            }
        }
    }
}
