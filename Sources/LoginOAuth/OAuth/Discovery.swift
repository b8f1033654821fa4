import Foundation
import Login

/// Finds a server's endpoints in its well-known documents, fetching each only when it is needed.
actor Discovery {
    enum EndpointKey: String {
        case token = "token_endpoint"
        case authorization = "authorization_endpoint"
        case device = "device_authorization_endpoint"
        case userinfo = "userinfo_endpoint"
        case revocation = "revocation_endpoint"
        case endSession = "end_session_endpoint"
    }

    private let locations: [ServerURL]
    /// The issuer that a document must name, or `nil` if any is accepted.
    private let expectedIssuer: String?
    private let client: HTTPClient
    /// The documents fetched so far. One that the server does not have is kept as null, and a
    /// failed request is not kept.
    private var documents: [ServerURL: JSON] = [:]

    init(issuer: ServerURL, comparesIssuer: Bool, client: HTTPClient) {
        expectedIssuer = comparesIssuer ? issuer.url.absoluteString.withoutFinalSlash : nil
        self.client = client
        let base = URLComponents(url: issuer.url, resolvingAgainstBaseURL: false)
        let path = (base?.percentEncodedPath ?? "").split(separator: "/").map { "/" + $0 }.joined()
        // Some servers split their endpoints between the OpenID and the OAuth document. RFC 8414
        // puts the latter before the issuer's path, and some servers put it after.
        let paths = [
            path + "/.well-known/openid-configuration",
            path + "/.well-known/oauth-authorization-server",
            "/.well-known/oauth-authorization-server" + path,
        ]
        locations = paths.compactMap { path in
            var components = base
            components?.percentEncodedPath = path
            return components?.string.flatMap(ServerURL.init)
        }
    }

    /// Returns the endpoint's URL, or `nil` if no document names it.
    func url(of endpoint: EndpointKey) async throws -> ServerURL? {
        try await document(naming: endpoint)?[endpoint.rawValue]?.text.map(Self.secure)
    }

    /// Returns the issuer of the document that names the endpoint.
    func issuer(of endpoint: EndpointKey) async throws -> Issuer? {
        try await document(naming: endpoint)?["issuer"]?.text.map(Issuer.init)
    }

    /// Whether an endpoint takes a client's secret only in the form, and not by Basic. Returns `nil`
    /// if its document does not say.
    func wantsSecretInForm(at endpoint: EndpointKey) async throws -> Bool? {
        let key = endpoint.rawValue + "_auth_methods_supported"
        guard case .array(let methods) = try await document(naming: endpoint)?[key] else {
            return nil
        }
        return methods.contains(.string("client_secret_post"))
            && !methods.contains(.string("client_secret_basic"))
    }

    /// Returns the first document that names the endpoint.
    func document(naming endpoint: EndpointKey) async throws -> JSON? {
        for location in locations {
            if documents[location] == nil { documents[location] = try await fetch(location) }
            if let document = documents[location],
                document[endpoint.rawValue]?.text?.isEmpty == false
            {
                return document
            }
        }
        // A server that was still starting may know more next time.
        documents = [:]
        return nil
    }

    /// No password or token goes with this request, so it may follow redirects.
    private func fetch(_ location: ServerURL, redirectsLeft: Int = 5) async throws -> JSON {
        let response = try await client.send(HTTPRequest(url: location, secondsAllowed: 15))
        if response.isRedirect, redirectsLeft > 0,
            let target = response.values(ofHeader: "Location").first,
            let next = URL(string: target, relativeTo: location.url)
        {
            return try await fetch(
                Self.secure(next.absoluteString), redirectsLeft: redirectsLeft - 1)
        }
        if let error = response.outage { throw error }
        // A web app may answer every unknown path with its front page.
        guard response.isSuccess, let document = response.json else { return .null }
        try checkIssuer(of: document)
        return document
    }

    /// Refuses a document that names another issuer, as RFC 8414, section 3.3, requires.
    private func checkIssuer(of document: JSON) throws(LoginError) {
        guard let expectedIssuer, let issuer = document["issuer"]?.text,
            !Issuer(name: issuer.withoutFinalSlash).covers(expectedIssuer)
        else { return }
        let shown = ServerURL(issuer).map { ", \($0.withoutQuery.prefix(200))" } ?? ""
        throw .misconfigured(
            "Discovery names another issuer\(shown); use that as the server URL, or give the token URL"
        )
    }

    private static func secure(_ text: String) throws(LoginError) -> ServerURL {
        guard let url = ServerURL(text) else {
            throw .misconfigured(
                "Discovery led to a URL that is not HTTPS; check the server's settings")
        }
        return url
    }
}
