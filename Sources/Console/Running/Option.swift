/// One option of a command line. Parsing and `--help` both read a list of these.
package struct Option<Settings> {
    let name: String
    /// A second name, of one letter.
    private(set) var shortName: String?
    let valueName: String?
    let summary: String
    let apply: (inout Settings, String) throws(Failure) -> Void

    package init(
        _ name: String,
        or shortName: String? = nil,
        _ summary: String,
        sets flag: WritableKeyPath<Settings, Bool>
    ) {
        self.init(name: name, valueName: nil, summary: summary) { settings, _ in
            settings[keyPath: flag] = true
        }
        self.shortName = shortName
    }

    package init<Value>(
        _ name: String,
        _ argument: Argument<Value>,
        _ summary: String,
        apply: @escaping (inout Settings, Value) -> Void
    ) {
        self.init(name: name, valueName: argument.parameter.name, summary: summary) {
            settings, text throws(Failure) in
            try apply(&settings, argument.value(of: text))
        }
    }

    package init(
        name: String,
        valueName: String?,
        summary: String,
        apply: @escaping (inout Settings, String) throws(Failure) -> Void
    ) {
        self.name = name
        self.valueName = valueName
        self.summary = summary
        self.apply = apply
    }

    func within<Outer>(_ inner: WritableKeyPath<Outer, Settings>) -> Option<Outer> {
        Option<Outer>(name: name, valueName: valueName, summary: summary) {
            outer, text throws(Failure) in
            try apply(&outer[keyPath: inner], text)
        }
    }
}

extension Array {
    /// Applies the options among `arguments` to `settings`, and returns the rest.
    ///
    /// No error repeats a value, since someone may have tried to pass a secret.
    package func parse<Settings>(
        _ arguments: [String],
        into settings: inout Settings
    ) throws(Failure) -> [String] where Element == Option<Settings> {
        var (remaining, operands) = (arguments[...], [String]())
        while let argument = remaining.popFirst() {
            if argument == "--" { return operands + remaining }
            guard argument.hasPrefix("-"), argument != "-" else {
                operands.append(argument)
                continue
            }
            let parts = argument.split(
                separator: "=", maxSplits: 1, omittingEmptySubsequences: false
            ).map(String.init)
            guard let option = first(where: { [$0.name, $0.shortName].contains(parts[0]) }) else {
                let typed = argument.hasPrefix("--") ? parts[0] : String(argument.prefix(2))
                let hint = map(\.name).nearest(to: typed).map { "; the nearest is \($0)" } ?? ""
                throw .usage("unknown option \(typed)\(hint)")
            }
            var value = parts.dropFirst().first
            if let valueName = option.valueName {
                if value == nil, remaining.first?.hasPrefix("--") == false {
                    value = remaining.popFirst()
                }
                guard value != nil else { throw .usage("\(option.name) needs \(valueName)") }
            } else if value != nil {
                throw .usage("\(option.name) takes no value")
            }
            do {
                try option.apply(&settings, value ?? "")
            } catch {
                throw .usage("\(option.name): \(error.message)")
            }
        }
        return operands
    }

    /// One row for each option.
    func helpRows<Settings>() -> [(String, String)] where Element == Option<Settings> {
        map { option in
            let names = [option.shortName, option.name].compactMap(\.self).joined(separator: ", ")
            return (names + (option.valueName.map { " " + $0 } ?? ""), option.summary)
        }
    }
}

extension Failure {
    package static func usage(_ message: String) -> Failure {
        Failure(message, status: .badOptions)
    }
}
