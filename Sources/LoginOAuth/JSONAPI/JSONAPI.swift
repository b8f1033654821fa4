import Foundation
import Login

/// An `AuthAPI` for a server's own login API, as a JSON file describes it.
///
/// ```swift
/// let description = """
///     {"login": {"request": "POST /sessions", "json": {"email": "{email}", "password": "{password}"},
///                "answers": [{"status": 201, "access": "/token"}]}}
///     """
/// guard let server = ServerURL("https://api.example.com") else { return }
/// let feature = try loginFeature(api: JSONAPI(server: server, description: Data(description.utf8)))
/// ```
///
/// The description says what to send for each step and how to read the answers; the manual's
/// page on real servers has its format. Redirects are not followed, and no cookie is kept unasked.
public struct JSONAPI: AuthAPI {
    private let server: ServerURL
    private let description: APIDescription
    private let client: HTTPClient
    private let successors = Successors()

    /// Creates the API. Nothing is sent until the first request.
    ///
    /// - Parameters:
    ///   - server: Where the API runs. Each request's path is appended to it.
    ///   - description: The file's contents, in UTF-8 or UTF-16.
    ///   - headers: Headers for each request to `server`, such as a gateway's key.
    /// - Throws: `LoginError.misconfigured`, with the place of the first mistake.
    public init(server: ServerURL, description: Data, headers: [String: Secret] = [:])
        throws(LoginError)
    {
        let options = try HTTPOptions(headers: headers)
        do {
            try self.init(
                server: server, description: APIDescription(Array(description)),
                options: options)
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
        guard matched.asksForCode else { return try .signedIn(tokens(from: matched)) }
        var values = matched.slotValues
        values[.challenge] = try matched.challenge()
        return try .needsCode(challenge: challenge(holding: values))
    }

    /// Sends the `code` request. `challenge` must be the one that the login returned.
    public func verify(code: Secret, challenge: Secret) async throws -> Tokens {
        var values = try values(heldBy: challenge)
        values[.code] = code
        return try await tokens(from: send(.code, values))
    }

    /// Sends the `profile` request.
    public func profile(accessToken: Secret) async throws -> Profile {
        try await send(.profile, [.access: accessToken]).profile
    }

    /// Sends the `refresh` request. If none is described, the session has expired.
    public func refresh(refreshToken: Secret) async throws -> Tokens {
        guard description[.refresh] != nil else {
            // The session ends here, though the server still has it.
            if let context = RequestContext.current, let tokens = context.tokens {
                await context.revoke?(tokens)
            }
            throw LoginError.sessionExpired
        }
        return try await tokens(from: send(.refresh, [.refresh: refreshToken]))
    }

    /// Sends the `logout` request. Does nothing if none is described, or if it needs a refresh
    /// token and there is none.
    public func logout(_ tokens: Tokens) async throws {
        _ = try await revoke(tokens)
    }

    package func revoke(_ tokens: Tokens) async throws -> Bool {
        guard let step = description[.logout],
            tokens.refresh != nil || !step.usedSlots.contains(.refresh)
        else { return false }
        let latest = await successors.of(tokens)
        do {
            try await sendLogout(latest)
        } catch LoginError.sessionExpired {
            // A token that is dead already counts as revoked, but the refresh token may have outlived it.
            guard let refresh = latest.refresh, step.usedSlots.contains(.access) else {
                return true
            }
            guard description[.refresh] != nil else { throw LoginError.sessionExpired }
            guard let renewed = try await renewUnlessDead(latest, with: refresh) else {
                return true
            }
            await successors.set(renewed, of: tokens)
            try await sendLogout(renewed)
        }
        await successors.set(nil, of: tokens)
        return true
    }

    private func sendLogout(_ tokens: Tokens) async throws {
        var values: Slot.Values = [.access: tokens.access]
        values[.refresh] = tokens.refresh
        _ = try await send(.logout, values)
    }

    private func renewUnlessDead(_ old: Tokens, with token: Secret) async throws -> Tokens? {
        do {
            return try await old.renewed(by: refresh(refreshToken: token))
        } catch LoginError.sessionExpired {
            return nil
        }
    }

    private func send(_ kind: RequestKind, _ values: Slot.Values) async throws
        -> MatchedResponse
    {
        guard let step = description[kind] else {
            throw LoginError.misconfigured("The API's description has no \"\(kind)\"; add it")
        }
        return try await step.send(values, to: server, through: client)
    }

    private func tokens(from matched: MatchedResponse) throws(LoginError) -> Tokens {
        var tokens = try matched.tokens()
        // A refresh token that no request uses is dropped, or the flow would try to renew with it.
        let isUsed =
            description[.refresh] != nil
            || description[.logout]?.usedSlots.contains(.refresh) == true
        if !isUsed { tokens.refresh = nil }
        return tokens
    }
}

extension JSONAPI: ServerAPI {}

/// The tokens that a logout had to get, for when it fails and is tried again with the old ones.
private actor Successors {
    private var tokens: [Tokens: Tokens] = [:]

    func of(_ old: Tokens) -> Tokens { tokens[old] ?? old }

    func set(_ new: Tokens?, of old: Tokens) { tokens[old] = new }
}

/// The values that `code` needs from the login travel inside the challenge. The flow keeps that as a
/// secret, and drops it when the sign-in ends, so this API has nothing to remember or to forget.
extension JSONAPI {
    private var codeSlots: Set<Slot> { description[.code]?.usedSlots ?? [] }

    /// Whether `code` needs only the server's own challenge, which is then passed on as it is.
    private var isChallengePlain: Bool { codeSlots.isSubset(of: [.code, .challenge]) }

    private func challenge(holding values: Slot.Values) throws -> Secret {
        if isChallengePlain, let challenge = values[.challenge] { return challenge }
        let needed = values.filter { codeSlots.contains($0.key) }
        let texts = Dictionary(uniqueKeysWithValues: needed.map { ($0.name, $1.reveal()) })
        return try Secret(JSON.object(texts.mapValues(JSON.string)).encoded())
    }

    private func values(heldBy challenge: Secret) throws(LoginError) -> Slot.Values {
        if isChallengePlain { return [.challenge: challenge] }
        let data = Data(challenge.reveal().utf8)
        guard let texts = try? JSONDecoder().decode([String: String].self, from: data) else {
            throw .codeExpired
        }
        return Dictionary(uniqueKeysWithValues: texts.map { (Slot(name: $0), Secret($1)) })
    }
}
