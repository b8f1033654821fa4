/// A value in a description, with its JSON Pointer so that an error can say where it is.
struct DescriptionNode {
    let json: JSON
    /// The key or the index that the value has in its parent.
    let key: String
    private let pointer: String

    init(_ json: JSON, key: String = "", pointer: String = "") {
        self.json = json
        self.key = key
        self.pointer = pointer
    }

    subscript(key: String) -> DescriptionNode? {
        json[key].map { child($0, key: key) }
    }

    /// One step of a JSON Pointer, with any character that is not printable ASCII escaped.
    static func pointerStep(to key: String) -> String {
        let scalars = key.replacing("~", with: "~0").replacing("/", with: "~1").unicodeScalars
        return "/"
            + scalars.map { (" "..."~").contains($0) ? String($0) : $0.escaped(asASCII: true) }
            .joined()
    }

    /// Returns the text of a problem, after the place of this value.
    func placed(_ problem: String) -> String {
        pointer.isEmpty ? problem : "\(pointer): \(problem)"
    }

    func validationError(_ problem: String) -> ValidationError {
        ValidationError(placed(problem))
    }

    func required(_ key: String) throws(ValidationError) -> DescriptionNode {
        guard let node = self[key] else { throw validationError("\"\(key)\" is missing") }
        return node
    }

    func allow(keys: [String]) throws(ValidationError) {
        guard let unknown = try members().first(where: { !keys.contains($0.key) }) else { return }
        throw unknown.validationError(
            "unknown key; the keys here are \(keys.joined(separator: ", "))")
    }

    func refuse(_ first: String, with second: String) throws(ValidationError) {
        guard self[first] != nil, self[second] != nil else { return }
        throw validationError("\"\(first)\" and \"\(second)\" cannot go together")
    }

    func string() throws(ValidationError) -> String {
        guard case .string(let text) = json else { throw validationError("must be a string") }
        return text
    }

    /// Returns an object's members sorted by key, so that the first error is always the same one.
    func members() throws(ValidationError) -> [DescriptionNode] {
        guard case .object(let members) = json else {
            throw validationError("must be a JSON object")
        }
        return members.sorted { $0.key < $1.key }.map { child($0.value, key: $0.key) }
    }

    /// The elements, or `nil` if the value is not an array.
    var elements: [DescriptionNode]? {
        guard case .array(let elements) = json else { return nil }
        return elements.enumerated().map { child($0.element, key: String($0.offset)) }
    }

    /// Every string in the value, at any depth.
    var strings: [(text: String, node: DescriptionNode)] {
        if case .string(let text) = json { return [(text, self)] }
        return (elements ?? (try? members()) ?? []).flatMap(\.strings)
    }

    private func child(_ json: JSON, key: String) -> DescriptionNode {
        DescriptionNode(json, key: key, pointer: pointer + Self.pointerStep(to: key))
    }
}
