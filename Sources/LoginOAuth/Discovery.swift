import Foundation
import Login

/// Finds a server's endpoints in its well-known documents, fetching each only when it is needed.
actor Discovery {
    struct Document: Decodable {
        var tokenEndpoint: String?
        var userinfoEndpoint: String?
        var revocationEndpoint: String?

        enum CodingKeys: String, CodingKey {
            case tokenEndpoint = "token_endpoint"
            case userinfoEndpoint = "userinfo_endpoint"
            case revocationEndpoint = "revocation_endpoint"
        }
    }

    private let locations: [ServerURL]
    private let client: HTTPClient
    /// A document that the server does not have is kept as an empty one. A failure is not kept.
    private var documents: [ServerURL: Document] = [:]

    init(issuer: ServerURL, client: HTTPClient) {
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

    /// `nil` if no document names the endpoint.
    func endpoint(_ field: @Sendable (Document) -> String?) async throws -> ServerURL? {
        for location in locations {
            if documents[location] == nil { documents[location] = try await fetch(location) }
            guard let text = documents[location].flatMap(field) else { continue }
            return try Self.secure(text)
        }
        // A server that was still starting may know more next time.
        documents = [:]
        return nil
    }

    /// No secret goes with this request, so it may follow redirects.
    private func fetch(_ location: ServerURL, redirectsLeft: Int = 5) async throws -> Document {
        let response = try await client.send(to: location)
        if response.isRedirect, redirectsLeft > 0,
            let target = response.head.value(forHTTPHeaderField: "Location"),
            let next = URL(string: target, relativeTo: location.url)
        {
            return try await fetch(
                Self.secure(next.absoluteString), redirectsLeft: redirectsLeft - 1)
        }
        if let error = response.outage { throw error }
        guard response.isSuccess else { return Document() }
        guard let document = response.decoded(as: Document.self) else { throw LoginError.malformed }
        return document
    }

    private static func secure(_ text: String) throws(LoginError) -> ServerURL {
        guard let url = ServerURL(text) else {
            throw .misconfigured(
                "Discovery led to a URL that is not HTTPS; check the server's settings")
        }
        return url
    }
}
