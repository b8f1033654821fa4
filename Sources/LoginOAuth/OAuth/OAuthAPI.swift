import Foundation
import Login

/// An `AuthAPI` that speaks OAuth 2, with renewal, revocation and userinfo.
///
/// It signs in by ``browserMethod(redirectURL:open:)``, by ``deviceMethod`` or by the password grant.
/// RFC 9700 rules the last out for new clients.
public struct OAuthAPI: AuthAPI {
    let configuration: OAuthConfiguration
    let client: HTTPClient
    let discovery: Discovery
    /// Waits between the polls of the device grant. Tests replace it.
    var pollTimer = RequestTimer()

    /// Creates the API. Nothing is sent until the first request, which also does the discovery.
    public init(_ configuration: OAuthConfiguration) {
        self.init(configuration, options: HTTPOptions())
    }

    package init(_ configuration: OAuthConfiguration, options: HTTPOptions) {
        self.configuration = configuration
        let overrides = [
            configuration.tokenURL, configuration.userinfoURL, configuration.revocationURL,
            configuration.deviceURL,
        ]
        client = HTTPClient(
            options: options, servers: [configuration.issuer] + overrides.compactMap(\.self))
        discovery = Discovery(
            issuer: configuration.issuer, comparesIssuer: configuration.tokenURL == nil,
            client: client)
    }

    /// Asks for tokens by the password grant, with the e-mail as the user name.
    public func login(email: String, password: Secret) async throws -> LoginResponse {
        let form: Form = [
            "grant_type": "password", "username": email, "password": password.reveal(),
        ]
        return try await .signedIn(tokens(for: .login, withScope(form), secrets: [password]))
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
            secrets: [refreshToken])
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

    func withScope(_ form: Form) -> Form {
        var form = form
        if !configuration.scope.isEmpty { form.fields.append(("scope", configuration.scope)) }
        return form
    }

    /// Asks the token endpoint. The kind `code` stands for the code of a browser or of a device.
    func tokens(for kind: RequestKind, _ form: Form, secrets: [Secret]) async throws -> Tokens {
        let request = try await tokenRequest(for: kind, form, secrets: secrets)
        let response = try await kind == .code ? sendToTheEnd(request) : client.send(request)
        return try response.tokens(for: kind, secrets: request.secrets)
    }

    /// Ignores a cancellation, so that the flow hears of any tokens and can revoke them.
    func sendToTheEnd(_ request: HTTPRequest) async throws -> HTTPResponse {
        try await Task { try await client.send(request) }.value
    }

    func tokenRequest(for kind: RequestKind, _ form: Form, secrets: [Secret]) async throws
        -> HTTPRequest
    {
        guard let url = try await endpoint(configuration.tokenURL, or: .token) else {
            throw LoginError.misconfigured(
                "Discovery found no token endpoint; check the server URL, or give the token URL")
        }
        return try await clientRequest(form, secrets: secrets, to: url, for: kind)
    }

    func endpoint(_ override: ServerURL?, or endpoint: Discovery.EndpointKey) async throws
        -> ServerURL?
    {
        if let override { override } else { try await discovery.url(of: endpoint) }
    }

    /// Returns a request that posts a form as the client. `secrets` are those in the form.
    func clientRequest(
        _ form: Form, secrets: [Secret], to url: ServerURL, for kind: RequestKind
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
        request.secrets = secrets + [clientSecret].compactMap(\.self)
        if kind == .logout { request.secondsAllowed = 7 }
        // The flow gives a method far longer than one request.
        if kind == .code { request.secondsAllowed = 15 }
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

    func send(_ request: HTTPRequest, for kind: RequestKind) async throws -> HTTPResponse {
        let response = try await client.send(request)
        if let error = response.failure(of: kind, secrets: request.secrets) { throw error }
        return response
    }
}

extension OAuthAPI: ServerAPI {}

extension HTTPResponse {
    /// Reads a token response (RFC 6749, section 5.1), which must have a bearer token.
    func tokens(for kind: RequestKind, secrets: [Secret]) throws(LoginError) -> Tokens {
        if let error = failure(of: kind, secrets: secrets) { throw error }
        guard let json, let access = json["access_token"]?.text, access.fitsInHeader else {
            throw .malformed
        }
        // These need a proof with each request, or are no access tokens. Any other is a name for a bearer token.
        if let type = json["token_type"]?.text,
            ["dpop", "mac", "pop", "n_a"].contains(type.lowercased())
        {
            throw .misconfigured(
                "The token_type is \(type); set the client up to get bearer tokens")
        }
        return Tokens(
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
