/// Where a value is in a response.
enum ResponseLocation: Sendable {
    case body(JSONPointer)
    case cookie(String)
    case header(String)

    init(_ text: String, at node: DescriptionNode) throws(ValidationError) {
        if let pointer = JSONPointer(text) {
            self = .body(pointer)
            return
        }
        switch text.split(atFirst: ":") {
        case ("cookie", let name)? where name.isHTTPToken: self = .cookie(name)
        case ("header", let name)? where name.isHTTPToken: self = .header(name)
        default:
            throw node.validationError(
                text.hasPrefix("/")
                    ? "in a JSON Pointer, ~ is written ~0, and a key's / is ~1"
                    : "must be a JSON Pointer such as /data/token, or cookie:NAME, or header:NAME")
        }
    }

    /// Whether every value at this location is a string.
    var isText: Bool {
        if case .body = self { false } else { true }
    }
}

/// A response whose body has been parsed once, if it is JSON.
struct ParsedResponse {
    let response: HTTPResponse
    private let json: JSON?

    init(_ response: HTTPResponse) {
        self.response = response
        json = response.json
    }

    func values(at location: ResponseLocation) -> [JSON] {
        switch location {
        case .body(let pointer): json.map(pointer.values) ?? []
        case .cookie(let name): response.cookie(name).map { [.string($0)] } ?? []
        case .header(let name): response.values(ofHeader: name).map(JSON.string)
        }
    }
}
