import Foundation

/// A signed token's claims (RFC 7519). The signature is not checked, so trust them only for timing.
struct JWT {
    private let claims: JSON

    init?(_ token: String) {
        let parts = token.split(separator: ".", omittingEmptySubsequences: false)
        guard parts.count == 3 else { return nil }
        let base64 = String(parts[1]).replacing("-", with: "+").replacing("_", with: "/")
        let padding = String(repeating: "=", count: -base64.utf8.count & 3)
        guard let payload = Data(base64Encoded: base64 + padding),
            let claims = try? JSON(parsing: String(decoding: payload, as: UTF8.self))
        else { return nil }
        self.claims = claims
    }

    /// Returns the seconds until the token expires, counted from its issue or, if it does not say
    /// when that was, from `now`.
    func secondsOfLife(now: @autoclosure () -> Date) -> Double? {
        guard let expiry = claims["exp"]?.number else { return nil }
        return expiry - (claims["iat"]?.number ?? now().timeIntervalSince1970)
    }
}
