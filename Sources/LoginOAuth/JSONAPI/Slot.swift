import Login

/// A placeholder in a request's strings, such as `{email}`.
enum Slot: String, Sendable {
    case email, password, code, challenge, access, refresh

    typealias SlotValues = [Slot: Secret]

    /// A slot is a single word in braces, so that the braces of a GraphQL query stay text.
    private static var pattern: Regex<(Substring, Substring)> { /\{([A-Za-z][A-Za-z0-9_\-]*)\}/ }

    /// Returns the slots in every string under `node`. Throws if a request of this kind has no
    /// value for one.
    static func all(in node: DescriptionNode, of kind: RequestKind) throws(ValidationError) -> Set<
        Slot
    > {
        if case .string(let text) = node.json { return try all(in: text, at: node, of: kind) }
        var slots: Set<Slot> = []
        for child in node.elements ?? (try? node.members()) ?? [] {
            try slots.formUnion(all(in: child, of: kind))
        }
        return slots
    }

    /// Fills the slots in one pass, so that a value is never expanded again.
    static func fill(_ text: String, with values: SlotValues) -> String {
        text.replacing(pattern) { match in
            Slot(rawValue: String(match.1)).flatMap { values[$0]?.reveal() } ?? String(match.0)
        }
    }

    static func fill(_ json: JSON, with values: SlotValues) -> JSON {
        switch json {
        case .string(let text): .string(fill(text, with: values))
        case .array(let elements): .array(elements.map { fill($0, with: values) })
        case .object(let members): .object(members.mapValues { fill($0, with: values) })
        default: json
        }
    }

    private static func all(in text: String, at node: DescriptionNode, of kind: RequestKind)
        throws(ValidationError)
        -> Set<Slot>
    {
        var slots: Set<Slot> = []
        for match in text.matches(of: pattern) {
            guard let slot = Slot(rawValue: String(match.1)), kind.slots.contains(slot) else {
                let known = kind.slots.map { "{\($0)}" }.joined(separator: " and ")
                throw node.validationError("\"\(kind)\" has no slot \(match.0), only \(known)")
            }
            // The text is searched once for each kind of slot, so that the time stays linear.
            if slots.insert(slot).inserted, text.contains("{\(match.0)}") {
                throw node.validationError("a slot has one pair of braces, as in \(match.0)")
            }
        }
        return slots
    }
}

extension RequestKind {
    fileprivate var slots: [Slot] {
        switch self {
        case .login: [.email, .password]
        case .code: [.code, .challenge]
        case .profile: [.access]
        case .refresh: [.refresh]
        case .logout: [.access, .refresh]
        }
    }
}
