import Foundation
import Login

/// An `AuthAPI` that speaks the OAuth 2 password grant, with renewal, revocation and userinfo.
///
/// RFC 9700 rules this grant out for new clients. Use it against a server of your own that offers
/// it, and implement `AuthAPI` for any other protocol.
public struct OAuthAPI: AuthAPI {
    private let configuration: OAuthConfiguration
    private let client: HTTPClient = HTTPClient()
    private let discovery: Discovery

    /// Creates the API. Nothing is sent until the first request, which also does the discovery.
    public init(_ configuration: OAuthConfiguration) {
        self.configuration = configuration
        discovery = Discovery(issuer: configuration.issuer, client: client)
    }

    /// Asks for tokens by the password grant, with the e-mail as the user name.
    public func login(email: String, password: Secret) async throws -> LoginResponse {
        var form: Form = [
            "grant_type": "password", "username": email, "password": password.reveal(),
        ]
        if !configuration.scope.isEmpty { form.fields.append(("scope", configuration.scope)) }
        return try await .signedIn(tokens(for: .login, form))
    }

    /// Always fails: the grant has no second factor, so no login asks for a code.
    public func verify(code _: Secret, challenge _: Secret) async throws -> Tokens {
        throw LoginError.misconfigured("The password grant has no one-time codes")
    }

    /// Reads the claims `name`, `email` and `age` from the userinfo endpoint.
    public func profile(accessToken: Secret) async throws -> Profile {
        guard accessToken.reveal().fitsInHeader else { throw LoginError.sessionExpired }
        guard let url = try await endpoint(configuration.userinfoURL, or: { $0.userinfoEndpoint })
        else {
            throw LoginError.misconfigured(
                "The server names no userinfo endpoint; give the userinfo URL")
        }
        let response = try await client.send(
            to: url, authorization: "Bearer " + accessToken.reveal())
        if let error = response.failure(of: .profile) { throw error }
        guard let profile = response.decoded(as: UserinfoResponse.self)?.profile else {
            throw LoginError.malformed
        }
        return profile
    }

    /// Asks for tokens by the refresh token grant.
    public func refresh(refreshToken: Secret) async throws -> Tokens {
        try await tokens(
            for: .refresh, ["grant_type": "refresh_token", "refresh_token": refreshToken.reveal()])
    }

    /// Revokes both tokens, since on some servers the access token outlives its refresh token.
    /// Does nothing if the server has no revocation endpoint.
    public func logout(_ tokens: Tokens) async throws {
        _ = try await revoke(tokens)
    }

    /// Returns whether the server has a revocation endpoint.
    package func revoke(_ tokens: Tokens) async throws -> Bool {
        guard
            let url = try await endpoint(configuration.revocationURL, or: { $0.revocationEndpoint })
        else { return false }
        // In turn, since both change one record. Each gets under half of the flow's time-out.
        var firstError: (any Error)?
        for case (let hint, let token?) in [
            ("refresh_token", tokens.refresh), ("access_token", tokens.access),
        ] {
            do {
                _ = try await post(
                    ["token": token.reveal(), "token_type_hint": hint], to: url, for: .logout)
            } catch {
                firstError = firstError ?? error
            }
        }
        if let firstError { throw firstError }
        return true
    }

    private func tokens(for request: RequestKind, _ form: Form) async throws -> Tokens {
        guard let url = try await endpoint(configuration.tokenURL, or: { $0.tokenEndpoint }) else {
            throw LoginError.misconfigured(
                "Discovery found no token endpoint; check the server URL, or give the token URL")
        }
        let response = try await post(form, to: url, for: request)
        guard let tokens = response.decoded(as: TokenResponse.self)?.tokens else {
            throw LoginError.malformed
        }
        return tokens
    }

    private func endpoint(
        _ override: ServerURL?,
        or field: @Sendable (Discovery.Document) -> String?
    ) async throws -> ServerURL? {
        if let override { override } else { try await discovery.endpoint(field) }
    }

    /// Posts a form as the client (RFC 6749, section 2.3.1).
    private func post(_ form: Form, to url: ServerURL, for request: RequestKind) async throws
        -> HTTPResponse
    {
        var form = form
        let authorization = configuration.clientSecret.map { secret in
            let credentials =
                "\(Form.encode(configuration.clientID)):\(Form.encode(secret.reveal()))"
            return "Basic " + Data(credentials.utf8).base64EncodedString()
        }
        if authorization == nil { form.fields.append(("client_id", configuration.clientID)) }
        let response = try await client.send(
            to: url, form: form, authorization: authorization, patience: request == .logout ? 7 : 60
        )
        if let error = response.failure(of: request) { throw error }
        return response
    }
}
