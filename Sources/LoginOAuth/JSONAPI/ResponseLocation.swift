import Foundation

/// Where a value is in a response.
enum ResponseLocation: Sendable {
    case json(JSONPointer)
    case body
    case cookie(String)
    case header(String)

    init(_ text: String, at node: DescriptionNode) throws(ValidationError) {
        if let pointer = JSONPointer(text) {
            self = .json(pointer)
            return
        }
        switch text.split(atFirst: ":") {
        case nil where text == "body": self = .body
        case ("cookie", let name)? where name.wholeMatch(of: /[^;=\x00-\x1F\x7F]+/) != nil:
            self = .cookie(name)
        case ("header", let name)? where name.isHTTPToken: self = .header(name)
        default:
            throw node.validationError(
                text.hasPrefix("/")
                    ? "in a JSON Pointer, ~ is written ~0, and a key's / is ~1"
                    : "must be a JSON Pointer such as /data/token, cookie:NAME, header:NAME or body"
            )
        }
    }

    /// Whether every value at this location is a string.
    var isText: Bool {
        if case .json = self { false } else { true }
    }
}

/// A response whose body has been parsed once, if it is JSON.
struct ParsedResponse {
    let response: HTTPResponse
    private let url: ServerURL
    private let json: JSON?

    init(_ response: HTTPResponse, from url: ServerURL) {
        self.response = response
        self.url = url
        json = response.json
    }

    func values(at location: ResponseLocation) -> [JSON] {
        switch location {
        case .json(let pointer):
            json.map(pointer.values) ?? []
        case .body:
            response.text.map { [.string($0.trimmingCharacters(in: .whitespacesAndNewlines))] }
                ?? []
        case .cookie(let name):
            cookie(name).flatMap { $0.isDeletion ? nil : [.string($0.value)] } ?? []
        case .header(let name):
            response.values(ofHeader: name).map(JSON.string)
        }
    }

    /// Returns the first text at a location that is not empty.
    func text(at location: ResponseLocation) -> String? {
        values(at: location).compactMap(\.text).first { !$0.isEmpty }
    }

    /// Whether a condition holds. It sees a deleted cookie too, so that it can test for a deletion.
    func has(_ value: JSON, at location: ResponseLocation) -> Bool {
        if case .cookie(let name) = location { return cookie(name)?.value == value.text }
        if case .header(let name) = location, name.lowercased() == "location",
            let target = value.text
        {
            return response.values(ofHeader: name).contains { isRedirect($0, to: target) }
        }
        return values(at: location).contains(value)
    }

    /// A server may give a path or a whole URL. A `target` that is a path fits any host, since a server
    /// behind a proxy often names another than its own.
    private func isRedirect(_ location: String, to target: String) -> Bool {
        let whole = URL(string: location, relativeTo: url.url)?.absoluteString ?? location
        return [location, whole, whole.replacing(/^\w+:\/\/[^\/?#]*\/?/, with: "/")].contains(
            target)
    }

    private func cookie(_ name: String) -> Cookie? {
        Cookie.named(name, in: response, from: url)
    }
}
