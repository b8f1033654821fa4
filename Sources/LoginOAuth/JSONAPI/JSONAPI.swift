import Foundation
import Login

/// An `AuthAPI` for a server's own login API, as a JSON file describes it.
///
/// The description says what to send for each request and how to read the answers; the manual's
/// page on real servers has its format. Redirects are not followed, and no cookie is kept unasked.
public struct JSONAPI: AuthAPI {
    private let server: ServerURL
    private let description: APIDescription
    private let client: HTTPClient

    /// Creates the API. Nothing is sent until the first request.
    ///
    /// - Parameters:
    ///   - server: Where the API runs. Each request's path is appended to it.
    ///   - description: The file's contents, in UTF-8 or UTF-16.
    /// - Throws: `LoginError.misconfigured`, with the place of the first mistake.
    public init(server: ServerURL, description: Data) throws(LoginError) {
        do {
            try self.init(
                server: server, description: APIDescription(Array(description)),
                options: HTTPOptions())
        } catch {
            throw .misconfigured("The API's description cannot be used: \(error)")
        }
    }

    package init(server: ServerURL, description: APIDescription, options: HTTPOptions)
        throws(ValidationError)
    {
        guard server.withoutQuery == server.url.absoluteString else {
            throw ValidationError(
                "paths are appended to the server's URL, so it cannot have a ? or a #")
        }
        self.server = server
        self.description = description
        client = HTTPClient(options: options, servers: [server])
    }

    /// Sends the `login` request.
    public func login(email: String, password: Secret) async throws -> LoginResponse {
        let matched = try await send(.login, [.email: Secret(email), .password: password])
        return try matched.asksForCode
            ? .needsCode(challenge: matched.challenge()) : .signedIn(tokens(from: matched))
    }

    /// Sends the `code` request.
    public func verify(code: Secret, challenge: Secret) async throws -> Tokens {
        try await tokens(from: send(.code, [.code: code, .challenge: challenge]))
    }

    /// Sends the `profile` request.
    public func profile(accessToken: Secret) async throws -> Profile {
        try await send(.profile, [.access: accessToken]).profile
    }

    /// Sends the `refresh` request. If none is described, the session has expired.
    public func refresh(refreshToken: Secret) async throws -> Tokens {
        guard description[.refresh] != nil else { throw LoginError.sessionExpired }
        return try await tokens(from: send(.refresh, [.refresh: refreshToken]))
    }

    /// Sends the `logout` request. Does nothing if none is described, or if it needs a refresh
    /// token and there is none.
    public func logout(_ tokens: Tokens) async throws {
        _ = try await revoke(tokens)
    }

    package func revoke(_ tokens: Tokens) async throws -> Bool {
        var values: Slot.SlotValues = [.access: tokens.access]
        values[.refresh] = tokens.refresh
        guard description[.logout]?.request.slots.isSubset(of: values.keys) == true else {
            return false
        }
        _ = try await send(.logout, values)
        return true
    }

    private func send(_ kind: RequestKind, _ values: Slot.SlotValues) async throws
        -> MatchedResponse
    {
        guard let endpoint = description[kind] else {
            throw LoginError.misconfigured("The API's description has no \"\(kind)\"; add it")
        }
        return try await endpoint.read(client.send(endpoint.request.filled(values, server: server)))
    }

    private func tokens(from matched: MatchedResponse) throws(LoginError) -> Tokens {
        var tokens = try matched.tokens()
        // A refresh token that no request uses is dropped, or the flow would try to renew with it.
        let isUsed =
            description[.refresh] != nil
            || description[.logout]?.request.slots.contains(.refresh) == true
        if !isUsed { tokens.refresh = nil }
        return tokens
    }
}

extension JSONAPI: ServerAPI {}
