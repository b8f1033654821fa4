import Foundation
import Login

/// The token endpoint, for every grant.
extension OAuthAPI {
    /// A request for tokens, and what its answer is read against.
    struct TokenRequest {
        let kind: RequestKind
        let http: HTTPRequest
        var check: IDTokenCheck
        let resources: [String]
    }

    /// Asks for tokens by the refresh token grant.
    public func refresh(refreshToken: Secret) async throws -> Tokens {
        let old = RequestContext.current?.tokens
        let form: Form = ["grant_type": "refresh_token", "refresh_token": refreshToken.reveal()]
        let resources = try old?.resources ?? configuration.signInParameters().resources

        func renew(scope: String?) async throws -> (TokenRequest, HTTPResponse) {
            let request = try await tokenRequest(
                for: .refresh, form.adding("scope", scope), resources: resources,
                secrets: [refreshToken])
            return try await (request, client.send(request.http))
        }

        // Entra may need a scope, Dex refuses more than it granted, and Salesforce refuses any.
        var (request, response) = try await renew(scope: old?.scope)
        if old?.scope?.isEmpty == false,
            ["invalid_request", "invalid_scope"].contains(response.errorCode)
        {
            (request, response) = try await renew(scope: nil)
        }
        let tokens = try response.tokens(for: .refresh, secrets: request.http.secrets)
        // The flow itself refuses a renewal for another user.
        guard tokens.claims.flatMap(request.check.wrongIdentity) != nil else { return tokens }
        await discard(tokens)
        throw LoginError.sessionExpired
    }

    /// The kind `code` stands for the code of a browser or of a device.
    func tokenRequest(for kind: RequestKind, _ form: Form, resources: [String], secrets: [Secret])
        async throws -> TokenRequest
    {
        let form = resources.reduce(form) { $0.adding("resource", $1) }
        let http = try await clientRequest(form, secrets: secrets, to: tokenEndpoint(), for: kind)
        let issuer = configuration.tokenURL == nil ? try await discovery.issuer(of: .token) : nil
        let check = IDTokenCheck(issuer: issuer, clientID: configuration.clientID)
        return TokenRequest(kind: kind, http: http, check: check, resources: resources)
    }

    func tokenEndpoint() async throws -> ServerURL {
        guard let url = try await endpoint(configuration.tokenURL, or: .token) else {
            throw LoginError.misconfigured(
                "Discovery found no token endpoint; check the server URL, or give the token URL")
        }
        return url
    }

    /// Ignores a cancellation, so that the flow hears of any tokens and can revoke them.
    func sendToTheEnd(_ request: TokenRequest) async throws -> HTTPResponse {
        try await Task { try await client.send(request.http) }.value
    }

    /// Reads the response to a sign-in, and checks its ID token if it has one.
    func signInTokens(in response: HTTPResponse, to request: TokenRequest) async throws -> Tokens {
        var tokens = try response.tokens(for: request.kind, secrets: request.http.secrets)
        // A server need not name the scope if it has granted all of it (RFC 6749, section 5.1).
        tokens.scope = tokens.scope ?? configuration.scope
        tokens.resources = request.resources.isEmpty ? nil : request.resources
        guard let claims = tokens.claims,
            let claim = request.check.wrongClaim(in: claims, now: response.date ?? .now)
        else { return tokens }
        await discard(tokens)
        throw LoginError.misconfigured("The ID token's \(claim) is missing or wrong")
    }

    /// Has tokens revoked that came with a refused ID token. The flow knows when that is safe.
    private func discard(_ tokens: Tokens) async {
        var tokens = tokens
        tokens.user = nil
        if let revoke = RequestContext.current?.revoke { return await revoke(tokens) }
        try? await logout(tokens)
    }
}

extension HTTPResponse {
    /// Reads a token response (RFC 6749, section 5.1), which must have a bearer token.
    fileprivate func tokens(for kind: RequestKind, secrets: [Secret]) throws(LoginError) -> Tokens {
        if let error = failure(of: kind, secrets: secrets) { throw error }
        guard let json, let access = json["access_token"]?.text, access.fitsInHeader else {
            throw .malformed
        }
        // These types need a proof with each request, or are no access tokens. Any other is a name for a bearer token.
        if let type = json["token_type"]?.text,
            ["dpop", "mac", "pop", "n_a"].contains(type.lowercased())
        {
            throw .misconfigured(
                "The token_type is \(type); set the client up to get bearer tokens")
        }
        func text(_ key: String) -> String? { json[key]?.text.flatMap { $0.isEmpty ? nil : $0 } }

        // Keycloak's refresh token may end before the access token, and must be used in time.
        let lifetimes = ["expires_in", "refresh_expires_in"].compactMap {
            json[$0]?.number.flatMap(Duration.init(lifetime:))
        }
        var tokens = Tokens(
            access: Secret(access), refresh: text("refresh_token").map { Secret($0) },
            lifetime: lifetimes.min(), idToken: text("id_token").map { Secret($0) },
            scope: text("scope"))
        tokens.user = tokens.claims.flatMap(User.init(claims:))
        return tokens
    }
}
