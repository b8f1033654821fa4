import Foundation
import Login

/// Which OAuth 2 server to talk to, and as which client.
public struct OAuthConfiguration: Sendable {
    /// The server's issuer URL, under which its discovery documents are found.
    public var issuer: ServerURL
    /// Overrides the discovered token endpoint. With it, a server needs no discovery, and its
    /// documents may name another issuer.
    public var tokenURL: ServerURL?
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

    /// A public client that discovers every endpoint.
    public init(issuer: ServerURL, clientID: String) {
        self.issuer = issuer
        self.clientID = clientID
        scope = "openid profile email"
    }
}
