import Login

/// A placeholder in a request's strings: one that the flow fills, such as `{email}`, or one whose
/// value an earlier answer kept.
struct Slot: Hashable, Sendable, CustomStringConvertible {
    typealias Values = [Slot: Secret]

    static let email = Slot(name: "email")
    static let password = Slot(name: "password")
    static let code = Slot(name: "code")
    static let challenge = Slot(name: "challenge")
    static let access = Slot(name: "access")
    static let refresh = Slot(name: "refresh")

    /// A slot is a single word in braces, so that the braces of a GraphQL query stay text.
    static var pattern: Regex<(Substring, Substring)> { /\{([A-Za-z][A-Za-z0-9_\-]*)\}/ }

    let name: String

    var description: String { "{\(name)}" }

    var isBuiltIn: Bool { RequestKind.allCases.contains { $0.builtInSlots.contains(self) } }

    /// Returns the slots in every string under `node`. Throws if one is not `available`.
    static func all(in node: DescriptionNode, of kind: RequestKind, available: Set<Slot>)
        throws(ValidationError) -> Set<Slot>
    {
        var slots: Set<Slot> = []
        for (text, node) in node.strings {
            for match in text.matches(of: pattern) {
                let slot = Slot(name: String(match.1))
                guard available.contains(slot) else {
                    let known = available.map(\.description).sorted().joined(separator: " and ")
                    throw node.validationError("\"\(kind)\" has no slot \(slot), only \(known)")
                }
                if text[..<match.range.lowerBound].last == "{",
                    text[match.range.upperBound...].first == "}"
                {
                    throw node.validationError("a slot has one pair of braces, as in \(slot)")
                }
                if let sign = text[..<match.range.lowerBound].last, "$#%".contains(sign) {
                    throw node.validationError(
                        "the \(sign) before \(slot) would be sent too; remove it")
                }
                if slot == .password, text != match.0, text.filter({ !$0.isWhitespace }) == match.0
                {
                    throw node.validationError(
                        "the space around \(slot) would be sent too; remove it")
                }
                slots.insert(slot)
            }
        }
        return slots
    }

    /// Fills the slots in one pass, so that a value is never expanded again.
    static func fill(_ text: String, with values: Values) -> String {
        text.replacing(pattern) { values[Slot(name: String($0.1))]?.reveal() ?? String($0.0) }
    }

    static func fill(_ json: JSON, with values: Values) -> JSON {
        switch json {
        case .string(let text): .string(fill(text, with: values))
        case .array(let elements): .array(elements.map { fill($0, with: values) })
        case .object(let members): .object(members.mapValues { fill($0, with: values) })
        default: json
        }
    }
}

extension RequestKind {
    /// A step must send one of these.
    var secretSlots: [Slot] {
        switch self {
        case .login: [.password]
        case .code: [.code]
        case .profile: [.access]
        case .refresh: [.refresh]
        case .logout: [.access, .refresh]
        }
    }

    /// The slots that the flow fills for this step.
    var builtInSlots: Set<Slot> {
        Set(
            secretSlots
                + (self == .login
                    ? [.email] : self == .code ? [.challenge, .email, .password] : []))
    }
}
