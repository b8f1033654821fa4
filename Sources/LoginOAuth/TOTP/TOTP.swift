import Foundation
import Redux

/// The codes of an authenticator app (RFC 6238).
package struct TOTP: Sendable {
    private let key: [UInt8]
    private let function: HashFunction
    private let digits: Int
    private let period: Int

    /// Takes a base32 secret, or an `otpauth://totp/` URL.
    package init(_ secret: Secret) throws(Mistake) {
        let text = secret.reveal().trimmingCharacters(in: .whitespacesAndNewlines)
        let parameters = try text.contains("://") ? Self.parameters(ofURL: text) : ["secret": text]
        guard let key = [UInt8](base32: parameters["secret"] ?? "") else {
            throw Mistake(
                "the secret is not base32, which has the letters A to Z and the digits 2 to 7")
        }
        guard !key.isEmpty else { throw Mistake("the secret is missing") }
        guard let function = HashFunction(rawValue: parameters["algorithm"]?.lowercased() ?? "sha1")
        else { throw Mistake("the URL's algorithm must be SHA1, SHA256 or SHA512") }
        guard let digits = Int(parameters["digits"] ?? "6"), (6...10).contains(digits) else {
            throw Mistake("the URL's digits must be from 6 to 10")
        }
        guard let period = Int(parameters["period"] ?? "30"), period > 0 else {
            throw Mistake("the URL's period must be a whole number of seconds, above 0")
        }
        (self.key, self.function, self.digits, self.period) = (key, function, digits, period)
    }

    package func code(at date: Date) -> Secret {
        let step = UInt64(max(date.timeIntervalSince1970, 0)) / UInt64(period)
        let mac = function.hmac(step.bigEndianBytes, key: key)
        // RFC 4226, section 5.3.
        let offset = Int(mac[mac.count - 1] & 0xF)
        let number = UInt32(bigEndianBytes: mac[offset..<offset + 4]) & 0x7FFF_FFFF
        return Secret(
            String((String(repeating: "0", count: digits) + String(number)).suffix(digits)))
    }

    private static func parameters(ofURL text: String) throws(Mistake) -> [String: String] {
        guard let url = URLComponents(string: text), url.scheme?.lowercased() == "otpauth",
            url.host?.lowercased() == "totp"
        else { throw Mistake("a URL must start with otpauth://totp/") }
        let pairs = (url.queryItems ?? []).map { ($0.name.lowercased(), $0.value ?? "") }
        return Dictionary(pairs) { first, _ in first }
    }
}

extension TOTP: CustomReflectable {
    /// Has no children, so that printing it does not show the key.
    package var customMirror: Mirror { Mirror(self, children: []) }
}
