import Foundation
import Login

/// Revocation (RFC 7009), and the end of the provider's own session (OpenID Connect RP-Initiated Logout).
extension OAuthAPI {
    /// Revokes both tokens, since on some servers the access token outlives its refresh token.
    /// Does nothing if the server has no revocation endpoint, or the configuration turns revocation off.
    public func logout(_ tokens: Tokens) async throws {
        _ = try await revoke(tokens)
    }

    /// Returns whether the server has a way to revoke any of the tokens.
    package func revoke(_ tokens: Tokens) async throws -> Bool {
        guard configuration.revokesTokens,
            let url = try await endpoint(configuration.revocationURL, or: .revocation)
        else { return false }
        // The tokens are revoked in turn, since both change one record on the server. Each request
        // gets less than half of the flow's time-out.
        var firstError: (any Error)?
        var hasRevoked = false
        for case (let hint, let token?) in [
            ("refresh_token", tokens.refresh), ("access_token", tokens.access),
        ] {
            do {
                let form: Form = ["token": token.reveal(), "token_type_hint": hint]
                let request = try await clientRequest(form, secrets: [token], to: url, for: .logout)
                let response = try await client.send(request)
                // A token that is dead already counts as revoked.
                if let error = response.failure(of: .logout, secrets: request.secrets),
                    error != .sessionExpired
                {
                    // A server need not be able to revoke access tokens (RFC 7009, section 2).
                    if hint == "access_token", response.errorCode == "unsupported_token_type" {
                        continue
                    }
                    throw error
                }
                hasRevoked = true
            } catch {
                firstError = firstError ?? error
            }
        }
        if let firstError { throw firstError }
        return hasRevoked
    }

    /// Returns the URL that ends the provider's own session when it is opened in the browser, or `nil`
    /// if discovery names none. Without that, the next sign-in there may be silent.
    ///
    /// The URL holds the ID token, so keep it out of logs.
    ///
    /// - Parameters:
    ///   - idToken: The session's ID token, read before the logout. Without it, the provider may ask
    ///     the user to confirm.
    ///   - redirectURL: Where the browser goes afterwards. The client must be registered with it.
    ///   - parameters: Any that the provider adds, such as Cognito's `logout_uri`.
    /// - Returns: The URL to open, if there is one.
    public func signOutURL(
        idToken: Secret?, redirectURL: String? = nil, parameters: [URLQueryItem] = []
    ) async throws -> URL? {
        let query: Form = ["client_id": configuration.clientID]
        return try await discovery.url(of: .endSession)?.url(
            adding: query.adding("id_token_hint", idToken?.reveal())
                .adding("post_logout_redirect_uri", redirectURL).adding(parameters))
    }
}
