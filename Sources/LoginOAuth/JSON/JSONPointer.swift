/// A JSON Pointer (RFC 6901), in which `*` also stands for any element of an array.
struct JSONPointer: Sendable {
    private let steps: [String]

    init?(_ text: String) {
        guard text.isEmpty || text.hasPrefix("/"), !text.contains(/~(?![01])/) else { return nil }
        steps = text.split(separator: "/", omittingEmptySubsequences: false).dropFirst().map {
            String($0).replacing("~1", with: "/").replacing("~0", with: "~")
        }
    }

    /// Returns the values that the pointer selects, in the order of the document.
    func values(in document: JSON) -> [JSON] {
        steps.reduce([document]) { values, step in
            values.flatMap { Self.children(of: $0, at: step) }
        }
    }

    private static func children(of value: JSON, at step: String) -> [JSON] {
        guard case .array(let elements) = value else { return value[step].map { [$0] } ?? [] }
        if step == "*" { return elements }
        // An index has no sign and no leading zero.
        guard let index = Int(step), String(index) == step, elements.indices.contains(index) else {
            return []
        }
        return [elements[index]]
    }
}
