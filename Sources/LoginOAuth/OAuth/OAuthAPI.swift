import Foundation
import Login

/// An `AuthAPI` that speaks OAuth 2, and OpenID Connect where the server does.
///
/// ```swift
/// guard let issuer = ServerURL("https://login.example.com") else { return }
/// let api = OAuthAPI(OAuthConfiguration(issuer: issuer, clientID: "shop"))
/// let feature = loginFeature(api: api, methods: ["device": api.deviceMethod])
/// ```
///
/// The API signs in by ``browserMethod(redirectURL:open:)``, by ``deviceMethod`` or by the password grant.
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

    /// Creates the API with headers for each request, such as a gateway's key. They go only to the
    /// origins that the configuration names.
    ///
    /// - Throws: `LoginError.misconfigured`, if a header's name or value is not allowed.
    public init(_ configuration: OAuthConfiguration, headers: [String: Secret]) throws(LoginError) {
        try self.init(configuration, options: HTTPOptions(headers: headers))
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
        let parameters = try configuration.signInParameters()
        let request = try await tokenRequest(
            for: .login, form.adding(parameters.filter { $0.name != "resource" }),
            resources: parameters.resources, secrets: [password])
        return try await .signedIn(signInTokens(in: client.send(request.http), to: request))
    }

    /// Always fails: the grant has no second factor, so no login asks for a code.
    public func verify(code _: Secret, challenge _: Secret) async throws -> Tokens {
        throw LoginError.misconfigured("The password grant has no one-time codes")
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
        request.secrets = secrets + client.secrets + [clientSecret].compactMap(\.self)
        // The id and the secret are form-encoded even for Basic (RFC 6749, section 2.3.1).
        if let clientSecret, try await !wantsSecretInForm(for: kind) {
            let credentials = Data("\(Form.encode(id)):\(Form.encode(clientSecret.reveal()))".utf8)
                .base64EncodedString()
            request.headers = [HTTPHeader(trusted: "Authorization", "Basic " + credentials)]
            request.secrets.append(Secret(credentials))
        } else {
            if !form.fields.contains(where: { $0.name == "client_id" }) {
                form = form.adding("client_id", id)
            }
            form = form.adding("client_secret", clientSecret?.reveal())
        }
        request.body = form.body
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

}

extension OAuthAPI: ServerAPI {}
