import Foundation
import Redux

/// The body of a POST, as `application/x-www-form-urlencoded`.
struct Form: ExpressibleByDictionaryLiteral {
    var fields: [(name: String, value: String)]

    init(dictionaryLiteral fields: (String, String)...) {
        self.fields = fields
    }

    var body: HTTPRequest.Body {
        let pairs = fields.map { "\(Self.encode($0.name))=\(Self.encode($0.value))" }
        return HTTPRequest.Body(
            type: "application/x-www-form-urlencoded", text: Secret(pairs.joined(separator: "&")))
    }

    /// Encodes a value as RFC 6749, appendix B, requires. `URLComponents` would leave `+` as it is,
    /// which a server reads as a space.
    static func encode(_ value: String) -> String {
        let plain = CharacterSet.alphanumerics.union(["-", ".", "_", "*"])
        return value.addingPercentEncoding(withAllowedCharacters: plain)?.replacing(
            "%20", with: "+") ?? ""
    }
}
