import Foundation
import Login

/// An `AuthAPI` that speaks the OAuth 2 password grant, with renewal, revocation and userinfo.
///
/// RFC 9700 rules this grant out for new clients. Use it against a server of your own that offers
/// it, and ``JSONAPI`` for a login API of its own design.
public struct OAuthAPI: AuthAPI {
    private let configuration: OAuthConfiguration
    private let client: HTTPClient
    private let discovery: Discovery

    /// Creates the API. Nothing is sent until the first request, which also does the discovery.
    public init(_ configuration: OAuthConfiguration) {
        self.init(configuration, options: HTTPOptions())
    }

    package init(_ configuration: OAuthConfiguration, options: HTTPOptions) {
        self.configuration = configuration
        let overrides = [
            configuration.tokenURL, configuration.userinfoURL, configuration.revocationURL,
        ]
        client = HTTPClient(
            options: options, servers: [configuration.issuer] + overrides.compactMap(\.self))
        discovery = Discovery(
            issuer: configuration.issuer, comparesIssuer: configuration.tokenURL == nil,
            client: client)
    }

    /// Asks for tokens by the password grant, with the e-mail as the user name.
    public func login(email: String, password: Secret) async throws -> LoginResponse {
        var form: Form = [
            "grant_type": "password", "username": email, "password": password.reveal(),
        ]
        if !configuration.scope.isEmpty { form.fields.append(("scope", configuration.scope)) }
        return try await .signedIn(tokens(for: .login, form, secret: password))
    }

    /// Always fails: the grant has no second factor, so no login asks for a code.
    public func verify(code _: Secret, challenge _: Secret) async throws -> Tokens {
        throw LoginError.misconfigured("The password grant has no one-time codes")
    }

    /// Reads the claims `name`, `email` and `age` from the userinfo endpoint.
    public func profile(accessToken: Secret) async throws -> Profile {
        guard accessToken.reveal().fitsInHeader else { throw LoginError.sessionExpired }
        guard let url = try await endpoint(configuration.userinfoURL, or: .userinfo)
        else {
            throw LoginError.misconfigured(
                "The server names no userinfo endpoint; give the userinfo URL")
        }
        let bearer = HTTPHeader(trusted: "Authorization", "Bearer " + accessToken.reveal())
        let request = HTTPRequest(url: url, headers: [bearer], secrets: [accessToken])
        let response = try await send(request, for: .profile)
        if let profile = response.json.flatMap(Profile.init(userinfo:)) { return profile }
        guard response.isJWT else { throw LoginError.malformed }
        throw LoginError.misconfigured(
            "The userinfo is a signed or encrypted JWT; set the client up to get plain JSON")
    }

    /// Asks for tokens by the refresh token grant.
    public func refresh(refreshToken: Secret) async throws -> Tokens {
        try await tokens(
            for: .refresh, ["grant_type": "refresh_token", "refresh_token": refreshToken.reveal()],
            secret: refreshToken)
    }

    /// Revokes both tokens, since on some servers the access token outlives its refresh token.
    /// Does nothing if the server has no revocation endpoint.
    public func logout(_ tokens: Tokens) async throws {
        _ = try await revoke(tokens)
    }

    /// Returns whether the server has a way to revoke any of the tokens.
    package func revoke(_ tokens: Tokens) async throws -> Bool {
        guard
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
                let request = try await clientRequest(form, secret: token, to: url, for: .logout)
                let response = try await client.send(request)
                if let error = response.failure(of: .logout, secrets: request.secrets) {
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

    private func tokens(for request: RequestKind, _ form: Form, secret: Secret) async throws
        -> Tokens
    {
        guard let url = try await endpoint(configuration.tokenURL, or: .token) else {
            throw LoginError.misconfigured(
                "Discovery found no token endpoint; check the server URL, or give the token URL")
        }
        let response = try await send(
            clientRequest(form, secret: secret, to: url, for: request), for: request)
        guard let tokens = response.json.flatMap(Tokens.init(response:)) else {
            throw LoginError.malformed
        }
        return tokens
    }

    private func endpoint(_ override: ServerURL?, or endpoint: Discovery.EndpointKey) async throws
        -> ServerURL?
    {
        if let override { override } else { try await discovery.url(of: endpoint) }
    }

    /// Returns a request that posts a form as the client. `secret` is the password or the token in it.
    private func clientRequest(
        _ form: Form, secret: Secret, to url: ServerURL, for kind: RequestKind
    )
        async throws -> HTTPRequest
    {
        var form = form
        var request = HTTPRequest(method: .post, url: url)
        let id = configuration.clientID
        let clientSecret = configuration.clientSecret
        // The id and the secret are form-encoded even for Basic (RFC 6749, section 2.3.1).
        if let clientSecret, try await !wantsSecretInForm(for: kind) {
            let credentials = Data("\(Form.encode(id)):\(Form.encode(clientSecret.reveal()))".utf8)
            request.headers = [
                HTTPHeader(trusted: "Authorization", "Basic " + credentials.base64EncodedString())
            ]
        } else {
            form.fields.append(("client_id", id))
            if let clientSecret { form.fields.append(("client_secret", clientSecret.reveal())) }
        }
        request.body = form.body
        request.secrets = [secret, clientSecret].compactMap(\.self)
        if kind == .logout { request.secondsAllowed = 7 }
        return request
    }

    /// A revocation endpoint that lists no methods of its own is taken to have the token endpoint's.
    private func wantsSecretInForm(for kind: RequestKind) async throws -> Bool {
        if kind == .logout, configuration.revocationURL == nil,
            let isInForm = try await discovery.wantsSecretInForm(at: .revocation)
        {
            return isInForm
        }
        guard configuration.tokenURL == nil else { return false }
        return try await discovery.wantsSecretInForm(at: .token) ?? false
    }

    private func send(_ request: HTTPRequest, for kind: RequestKind) async throws -> HTTPResponse {
        let response = try await client.send(request)
        if let error = response.failure(of: kind, secrets: request.secrets) { throw error }
        return response
    }
}

extension OAuthAPI: ServerAPI {}

extension Tokens {
    /// Reads a token response (RFC 6749, section 5.1). Returns `nil` if it has no access token that
    /// can be used as a bearer token.
    fileprivate init?(response json: JSON) {
        guard let access = json["access_token"]?.text, access.fitsInHeader,
            json["token_type"]?.text?.lowercased() ?? "bearer" == "bearer"
        else { return nil }
        self.init(
            access: Secret(access),
            refresh: json["refresh_token"]?.text.flatMap { $0.isEmpty ? nil : Secret($0) },
            lifetime: json["expires_in"]?.number.flatMap(Duration.init(lifetime:)))
    }
}

extension Profile {
    /// Reads userinfo (OpenID Connect Core, section 5.3.2), or returns `nil` if it describes no
    /// user. `age` is not a standard claim, but a server may add it.
    fileprivate init?(userinfo json: JSON) {
        guard ["sub", "name", "email"].contains(where: { json[$0] ?? .null != .null }) else {
            return nil
        }
        self.init(
            name: json["name"]?.text, email: json["email"]?.text,
            age: json["age"]?.number.flatMap { Int(exactly: $0) })
    }
}
