import Foundation
import Redux

/// The body of a POST, as `application/x-www-form-urlencoded`.
struct Form: ExpressibleByDictionaryLiteral {
    var fields: [(name: String, value: String)]

    init(dictionaryLiteral fields: (String, String)...) {
        self.fields = fields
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

extension URL {
    /// The values that the query gives a name. It is read as a form, in which `+` is a space.
    package func values(ofParameter name: String) -> [String] {
        (query(percentEncoded: true) ?? "").replacing("+", with: "%20").split(separator: "&")
            .compactMap { $0.split(atFirst: "=") }.filter { $0.name == name }
            .compactMap(\.value.removingPercentEncoding)
    }
}
