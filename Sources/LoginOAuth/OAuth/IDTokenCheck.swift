import Foundation
import Login

/// What an ID token must say (OpenID Connect Core, sections 3.1.3.7 and 12.2).
///
/// The token comes straight from the token endpoint, so TLS stands in for its signature.
struct IDTokenCheck: Sendable {
    /// The server's parts may disagree about the time by this many seconds.
    private static let leeway: Double = 60

    /// The issuer is `nil` if no discovery document says which issuer to expect.
    let issuer: Issuer?
    let clientID: String
    var nonce: String?

    /// Returns the first claim that is missing or wrong in a sign-in's token. `now` is the server's
    /// time, so that a device with a wrong clock can sign in.
    func wrongClaim(in claims: JSON, now: Date) -> String? {
        if let claim = wrongIdentity(in: claims) { return claim }
        if claims["iat"]?.number == nil { return "iat" }
        guard let expiry = claims["exp"]?.number, now.timeIntervalSince1970 < expiry + Self.leeway
        else { return "exp" }
        return nonce == nil || claims["nonce"]?.text == nonce ? nil : "nonce"
    }

    /// Checks only who the token is from, about and for. That is all that a renewal's token must
    /// have right, since some servers repeat the first one.
    func wrongIdentity(in claims: JSON) -> String? {
        if claims["sub"]?.text?.isEmpty != false { return "sub" }
        if !(issuer?.isNamed(by: claims) ?? (claims["iss"]?.text != nil)) { return "iss" }
        guard case .array(let audiences) = claims["aud"] else {
            return claims["aud"]?.text == clientID ? nil : "aud"
        }
        guard audiences.contains(.string(clientID)) else { return "aud" }
        // Among several audiences, `azp` names the one that the token was issued to.
        return audiences.count == 1 || claims["azp"]?.text ?? clientID == clientID ? nil : "azp"
    }
}

extension Tokens {
    /// The ID token's claims: `nil` if there is no such token, and null if it is no JWT.
    var claims: JSON? {
        idToken.map { JWT($0.reveal())?.claims ?? .null }
    }
}

extension User {
    /// Reads the claims of an ID token or of userinfo. Where there is no OpenID, the key is often `id`.
    init?(claims: JSON) {
        guard let id = claims["sub"]?.text ?? claims["id"]?.text, !id.isEmpty,
            let text = try? claims.encoded()
        else { return nil }
        self.init(id: id, claims: text)
    }
}
