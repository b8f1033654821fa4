import Foundation
import Login

/// The body of a POST, as `application/x-www-form-urlencoded`.
struct Form: ExpressibleByDictionaryLiteral {
    var fields: [(name: String, value: String)]

    init(dictionaryLiteral fields: (String, String)...) {
        self.fields = fields
    }

    /// The form with one more field, unless its value is `nil` or empty.
    func adding(_ name: String, _ value: String?) -> Form {
        value?.isEmpty == false ? adding([URLQueryItem(name: name, value: value)]) : self
    }

    func adding(_ items: [URLQueryItem]) -> Form {
        var form = self
        form.fields += items.map { ($0.name, $0.value ?? "") }
        return form
    }

    var text: String {
        fields.map { "\(Self.encode($0.name))=\(Self.encode($0.value))" }.joined(separator: "&")
    }

    var body: HTTPRequest.Body {
        HTTPRequest.Body(type: "application/x-www-form-urlencoded", text: Secret(text))
    }

    /// Encodes a value as RFC 6749, appendix B, requires. `URLComponents` would leave `+` as it is,
    /// which a server reads as a space.
    static func encode(_ value: String) -> String {
        let plain = CharacterSet.alphanumerics.union(["-", ".", "_", "*"])
        return value.addingPercentEncoding(withAllowedCharacters: plain)?.replacing(
            "%20", with: "+") ?? ""
    }
}

extension ServerURL {
    /// The URL with `query` after any that it has already.
    func url(adding query: Form) throws(LoginError) -> URL {
        let ownQuery = url.query(percentEncoded: true).map { $0 + "&" } ?? ""
        guard let whole = URL(string: withoutQuery + "?" + ownQuery + query.text) else {
            throw .malformed
        }
        return whole
    }
}

extension URL {
    /// Reads the target of an HTTP request, whose query may have characters that a URL may not.
    package init?(requestTarget target: String) {
        // If Foundation had to encode one character, it would encode each `%` again too.
        let encoded = target.replacing(/%(?![0-9A-Fa-f]{2})/, with: "%25")
            .addingPercentEncoding(withAllowedCharacters: .urlQueryAllowed.union(["%"]))
        self.init(string: encoded ?? "")
    }

    /// The values that the query gives a name. It is read as a form, in which `+` is a space.
    package func values(ofParameter name: String) -> [String] {
        (query(percentEncoded: true) ?? "").replacing("+", with: "%20").split(separator: "&")
            .compactMap { $0.split(atFirst: "=") }.filter { $0.name == name }
            .compactMap(\.value.removingPercentEncoding)
    }
}
