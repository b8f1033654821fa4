/// A value in a description, which knows its place so that a mistake can name it.
struct Node {
    let json: JSON
    /// The key or the index that it is under.
    let key: String
    private let place: String

    init(_ json: JSON, key: String = "", place: String = "") {
        self.json = json
        self.key = key
        self.place = place
    }

    subscript(key: String) -> Node? {
        json[key].map { child($0, key: key) }
    }

    func mistake(_ problem: String) -> Mistake {
        Mistake(place.isEmpty ? problem : "\(place): \(problem)")
    }

    func required(_ key: String) throws(Mistake) -> Node {
        guard let node = self[key] else { throw mistake("\"\(key)\" is missing") }
        return node
    }

    func allow(keys: [String]) throws(Mistake) {
        guard let unknown = try members().first(where: { !keys.contains($0.key) }) else { return }
        throw unknown.mistake("unknown key; the keys here are \(keys.joined(separator: ", "))")
    }

    func refuse(_ first: String, with second: String) throws(Mistake) {
        guard self[first] != nil, self[second] != nil else { return }
        throw mistake("\"\(first)\" and \"\(second)\" cannot go together")
    }

    func string() throws(Mistake) -> String {
        guard case .string(let text) = json else { throw mistake("must be a string") }
        return text
    }

    /// Sorted, so that the first mistake is always the same one.
    func members() throws(Mistake) -> [Node] {
        guard case .object(let members) = json else { throw mistake("must be a JSON object") }
        return members.sorted { $0.key < $1.key }.map { child($0.value, key: $0.key) }
    }

    /// `nil` if it is not an array.
    var elements: [Node]? {
        guard case .array(let elements) = json else { return nil }
        return elements.enumerated().map { child($0.element, key: String($0.offset)) }
    }

    private func child(_ json: JSON, key: String) -> Node {
        let step = key.replacing("~", with: "~0").replacing("/", with: "~1").unicodeScalars
            .map { (" "..."~").contains($0) ? String($0) : $0.escaped(asASCII: true) }
        return Node(json, key: key, place: "\(place)/\(step.joined())")
    }
}
