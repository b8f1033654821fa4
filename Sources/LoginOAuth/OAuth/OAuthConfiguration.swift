import Foundation
import Login

/// Which OAuth 2 server to talk to, and as which client.
public struct OAuthConfiguration: Sendable {
    /// The server's issuer URL, under which its discovery documents are found.
    public var issuer: ServerURL
    /// Overrides the discovered token endpoint. With it, a server needs no discovery, and its
    /// documents may name another issuer.
    public var tokenURL: ServerURL?
    /// Overrides the discovered authorization endpoint.
    public var authorizationURL: ServerURL?
    /// Overrides the discovered userinfo endpoint.
    public var userinfoURL: ServerURL?
    /// Overrides the discovered revocation endpoint.
    public var revocationURL: ServerURL?
    /// Overrides the discovered device authorization endpoint.
    public var deviceURL: ServerURL?
    /// The client's id.
    public var clientID: String
    /// A confidential client's secret. It is sent by HTTP Basic authentication, or in the form if
    /// discovery says that the server takes only that.
    public var clientSecret: Secret?
    /// The scopes to ask for, separated by spaces. The default is `openid profile email`.
    public var scope: String
    /// More parameters for each sign-in, such as `audience`. A name may repeat, and `resource` goes with
    /// each request for tokens too. A name of the flow's own, such as `state`, is refused.
    public var parameters: [URLQueryItem] = []
    /// Whether a logout revokes its tokens. Turn it off for Google, where that ends the user's
    /// sessions on every device.
    public var revokesTokens: Bool

    /// A public client that discovers every endpoint.
    public init(issuer: ServerURL, clientID: String) {
        self.issuer = issuer
        self.clientID = clientID
        scope = "openid profile email"
        revokesTokens = true
    }

    private static let ownNames: Set = [
        "client_id", "client_secret", "code", "code_challenge", "code_challenge_method",
        "code_verifier", "device_code", "grant_type", "nonce", "password", "redirect_uri",
        "refresh_token", "response_type", "scope", "state", "username",
    ]

    /// The scope and the parameters of one sign-in. An attempt's own replace those of the same name.
    package func signInParameters(with own: [URLQueryItem] = []) throws(LoginError)
        -> [URLQueryItem]
    {
        let all = parameters.filter { item in !own.contains { $0.name == item.name } } + own
        if let item = all.first(where: { Self.ownNames.contains($0.name) }) {
            throw .misconfigured("The parameter \(item.name) is the flow's own; leave it out")
        }
        return (scope.isEmpty ? [] : [URLQueryItem(name: "scope", value: scope)]) + all
    }
}

extension [URLQueryItem] {
    /// The APIs that the tokens are asked for (RFC 8707).
    var resources: [String] { filter { $0.name == "resource" }.compactMap(\.value) }
}
