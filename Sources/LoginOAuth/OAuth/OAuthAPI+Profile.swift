import Foundation
import Login

/// Userinfo (OpenID Connect Core, section 5.3).
extension OAuthAPI {
    /// Reads the claims `name`, `email` and `age` from the userinfo endpoint.
    ///
    /// Userinfo may refuse a good token, as Entra's does one that is for your own API. In the flow,
    /// the ID token then gives the profile, and nobody is signed out.
    public func profile(accessToken: Secret) async throws -> Profile {
        guard let context = RequestContext.current, let tokens = context.tokens else {
            return try await userinfo(accessToken: accessToken, of: nil, mayRenew: false)
        }
        let mayRenew = context.mayRenew && tokens.refresh != nil
        do {
            return try await userinfo(accessToken: accessToken, of: tokens.user, mayRenew: mayRenew)
        } catch LoginError.sessionExpired where !mayRenew {
            if let profile = tokens.claims.flatMap(Profile.init(claims:)) { return profile }
            // If userinfo itself named the user, it has taken this sign-in's tokens before.
            if tokens.user != nil { throw LoginError.sessionExpired }
            throw LoginError.misconfigured(
                "The userinfo URL refused the access token; check the scope and the audience")
        } catch LoginError.misconfigured(let advice) {
            guard let profile = tokens.claims.flatMap(Profile.init(claims:)) else {
                throw LoginError.misconfigured(advice)
            }
            return profile
        }
    }

    private func userinfo(accessToken: Secret, of user: User?, mayRenew: Bool) async throws
        -> Profile
    {
        guard accessToken.reveal().fitsInHeader else { throw LoginError.sessionExpired }
        guard let url = try await endpoint(configuration.userinfoURL, or: .userinfo) else {
            throw LoginError.misconfigured(
                "The server names no userinfo endpoint; give the userinfo URL")
        }
        let bearer = HTTPHeader(trusted: "Authorization", "Bearer " + accessToken.reveal())
        let request = HTTPRequest(
            url: url, headers: [bearer], secrets: [accessToken] + client.secrets)
        let response = try await client.send(request)
        // A 403 is Salesforce's only sign that a token has run out.
        if response.status == 403, mayRenew, response.errorCode != "insufficient_scope" {
            throw LoginError.sessionExpired
        }
        if let error = response.failure(of: .profile, secrets: request.secrets) { throw error }
        guard let profile = response.json.flatMap(Profile.init(claims:)) else {
            guard response.isJWT else { throw LoginError.malformed }
            throw LoginError.misconfigured(
                "The userinfo is a signed or encrypted JWT; set the client up to get plain JSON")
        }
        if let user, profile.user?.isSamePerson(as: user) != true {
            throw LoginError.misconfigured("The userinfo is not about the user who signed in")
        }
        return profile
    }
}

extension Profile {
    /// Returns `nil` if the claims describe no user. `age` is not a standard claim, but a server may add it.
    fileprivate init?(claims: JSON) {
        self.init(
            name: claims["name"]?.text, email: claims["email"]?.text,
            age: claims["age"]?.number.flatMap { Int(exactly: $0) }, user: User(claims: claims))
        if name == nil, email == nil, user == nil { return nil }
    }
}
