import Foundation

/// A signed token's claims (RFC 7519). The signature is not checked, so the claims are only
/// as good as the connection that brought them.
struct JWT {
    let claims: JSON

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

    /// Returns how long the token has left, or `nil` if that is unknown.
    ///
    /// The token may have been issued long ago, which only the server's time can tell. The local
    /// clock may be wrong, so it is used only if there is nothing else to count from.
    func lifetime(serverTime: Date?) -> Duration? {
        guard let expiry = claims["exp"]?.number, !expiry.isNaN else { return nil }
        let now = (serverTime ?? .now).timeIntervalSince1970
        let wholeLife = Duration(lifetime: expiry - (claims["iat"]?.number ?? now))
        guard serverTime != nil else { return wholeLife }
        let rest = Duration(serverSeconds: expiry - now)
        return min(rest, wholeLife ?? rest)
    }
}
