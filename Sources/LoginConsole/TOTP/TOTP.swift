import Foundation
import LoginOAuth
import Redux
import ReduxSupport

/// The codes of an authenticator app (RFC 6238).
struct TOTP: Sendable {
    private let key: [UInt8]
    private let function: HashFunction
    private let digits: Int
    private let period: Int

    /// Takes a base32 secret, or an `otpauth://totp/` URL.
    init(_ secret: Secret) throws(ValidationError) {
        let text = secret.reveal().trimmingCharacters(in: .whitespacesAndNewlines)
        let parameters = try text.contains("://") ? Self.parameters(ofURL: text) : ["secret": text]
        guard let key = [UInt8](base32: parameters["secret"] ?? "") else {
            throw ValidationError(
                "the secret is not base32, which has the letters A to Z and the digits 2 to 7")
        }
        guard !key.isEmpty else { throw ValidationError("the secret is missing") }
        guard let function = HashFunction(rawValue: parameters["algorithm"]?.lowercased() ?? "sha1")
        else { throw ValidationError("the URL's algorithm must be SHA1, SHA256 or SHA512") }
        guard let digits = Int(parameters["digits"] ?? "6"), (6...10).contains(digits) else {
            throw ValidationError("the URL's digits must be from 6 to 10")
        }
        guard let period = Int(parameters["period"] ?? "30"), period > 0 else {
            throw ValidationError("the URL's period must be a whole number of seconds, above 0")
        }
        self.key = key
        self.function = function
        self.digits = digits
        self.period = period
    }

    /// `time` is counted from 1970. As a `Double`, the start of a period could round to just before it.
    func code(at time: Duration) -> Secret {
        let step = UInt64(clamping: time.components.seconds) / UInt64(period)
        let mac = function.hmac(withUnsafeBytes(of: step.bigEndian, Array.init), key: key)
        // The last four bits say which four bytes make the code (RFC 4226, section 5.3).
        let offset = Int(mac[mac.count - 1] & 0xF)
        let number = mac[offset..<offset + 4].reduce(0) { $0 << 8 | UInt32($1) } & 0x7FFF_FFFF
        return Secret(
            String((String(repeating: "0", count: digits) + String(number)).suffix(digits)))
    }

    /// Returns `now` or, in the last two seconds of a period, the start of the next. A code that is
    /// made later than that may be too old when it reaches the server.
    func sendingTime(from now: Duration) -> Duration {
        let second = now.components.seconds
        let secondsLeft = Int64(period) - second % Int64(period)
        return secondsLeft <= 2 ? .seconds(second + secondsLeft) : now
    }

    /// Sites leave spaces and other characters unencoded. `URLComponents` would then encode the whole
    /// query again, escapes and all, so each parameter is decoded by itself.
    private static func parameters(ofURL text: String) throws(ValidationError) -> [String: String] {
        guard text.starts(with: /otpauth:\/\/totp[\/?]/.ignoresCase()) else {
            throw ValidationError("a URL must start with otpauth://totp/")
        }
        let pairs = text.drop { $0 != "?" }.split(whereSeparator: "?&#".contains)
            .compactMap { $0.split(atFirst: "=") }
            .map { ($0.name.lowercased(), $0.value.removingPercentEncoding ?? $0.value) }
        return Dictionary(pairs) { first, _ in first }
    }
}

extension TOTP: CustomReflectable {
    /// A mirror with no children, so that printing the value does not show the key.
    var customMirror: Mirror { Mirror(self, children: []) }
}

extension [UInt8] {
    /// Decodes RFC 4648 base32 as sites show it: in any case, in groups, and with or without padding.
    fileprivate init?(base32 text: String) {
        let alphabet = Array("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".utf8)
        var symbols = Array(
            text.filter { !$0.isWhitespace && !"-+".contains($0) }.uppercased().utf8)
        while symbols.last == UInt8(ascii: "=") { symbols.removeLast() }

        self = []
        var bits = 0
        var bitCount = 0
        for symbol in symbols {
            guard let value = alphabet.firstIndex(of: symbol) else { return nil }
            bits = bits << 5 | value
            bitCount += 5
            if bitCount >= 8 {
                bitCount -= 8
                append(UInt8(truncatingIfNeeded: bits >> bitCount))
            }
        }
    }
}
