import Redux
import ReduxSupport

/// A login server in memory, whose answers can be delayed, held, reordered and made to fail.
///
/// The fake knows `demo@example.com` with the password `correct horse`, and `otp@example.com` with
/// `battery staple` and the code `012345`. A user's id is `user:` and the e-mail. The fake works out each answer at the moment of answering,
/// even if the app has given the request up.
@MainActor
public final class FakeAuthAPI {
    /// A way for an answer to go wrong.
    public enum Failure: String, CaseIterable, Sendable {
        /// ``LoginError/network``
        case network
        /// ``LoginError/server``
        case server
        /// ``LoginError/malformed``
        case malformed
        /// The request's own refusal: a wrong password, a wrong code or a bad token.
        case rejected
        /// ``LoginError/throttled(retryAfter:)``, naming no delay.
        case throttled
    }

    /// A request that has no answer yet.
    public struct PendingRequest: Hashable, Sendable {
        /// What was asked.
        public let kind: RequestKind
        /// The request's place among the requests of its kind, from 1, as ``release(_:number:)`` takes it.
        public let number: Int
        /// Whether the request waits to be released, and not for its latency.
        public let isHeld: Bool
        /// Whether the app still waits for it, and has not given it up.
        public let isAwaited: Bool
    }

    /// How long an answer takes, for requests from now on.
    public var latency: Duration {
        get { endpoint(.login).latency }
        set { for endpoint in endpoints { endpoint.latency = newValue } }
    }

    package let server: FakeServer
    /// There is one for each kind of request, in the order of the kinds.
    package let endpoints: [FakeEndpoint] = kinds.map {
        FakeEndpoint(name: $0, failures: $1, latency: .milliseconds(300))
    }

    private static let order = RequestKind.allCases

    /// A search makes a fake for every path, so this is worked out only once.
    private static let kinds: [(name: String, failures: [FakeEndpoint.Failure])] = RequestKind
        .allCases.map { kind in
            (
                kind.rawValue,
                Failure.allCases.map { ($0.rawValue, $0.error(for: kind)) }
                    + otherErrors.map { ($0.name, $0) }
            )
        }

    /// The errors of a server that no ``Failure`` is named after. Scripts can name these too.
    private static let otherErrors: [LoginError] = [
        .invalidCredentials, .invalidCode, .codeExpired, .sessionExpired, .timeout,
        .refused("The fake refused the request"), .misconfigured("The fake was told to fail"),
    ]

    /// The attempts that wait for a person.
    package let approvals = FakeEndpoint(name: "approval", failures: [])
    let clock: EffectClock?

    /// Creates a fake that waits on `clock` or, by default, on that of whichever store calls it.
    public init(clock: EffectClock? = nil) {
        self.clock = clock
        server = FakeServer(startedAt: clock?.now ?? .zero)
    }

    /// Adds or replaces an account. Its name is the e-mail's local part.
    public func addAccount(email: String, password: Secret) {
        let profile = Profile(name: String(email.prefix { $0 != "@" }), email: email)
        server.add(FakeAccount(email: email, password: password, profile: profile))
    }

    /// Sets an account's claims, as the text of a JSON object. They come with its next sign-in or renewal.
    public func setClaims(_ claims: String, for email: String) {
        server.ledger.claims[EmailAddress.key(email)] = claims
    }

    /// Makes every answer fail with ``LoginError/network``, or ends that.
    package func setOffline(_ isOffline: Bool) {
        for endpoint in endpoints + [approvals] {
            endpoint.standingError = isOffline ? LoginError.network : nil
        }
    }

    /// Makes the next answer of a kind fail. Several failures queue up.
    public func fail(_ kind: RequestKind, with failure: Failure) {
        endpoint(kind).fail(with: failure.error(for: kind))
    }

    /// Leaves requests of a kind unanswered from now on, until they are released.
    public func hold(_ kind: RequestKind) {
        endpoint(kind).isHolding = true
    }

    /// Answers the oldest held request of a kind, or the one sent as `number`, counted from 1.
    /// A request that the app gave up is still held.
    ///
    /// - Returns: Whether there was such a request.
    @discardableResult
    public func release(_ kind: RequestKind, number: Int? = nil) -> Bool {
        endpoint(kind).release(number: number)
    }

    /// Stops holding a kind, and answers all that are held, oldest first.
    public func resume(_ kind: RequestKind) {
        endpoint(kind).resume()
    }

    /// What an earlier run would have saved, had the demo account signed in at `time`.
    package func savedLogin(issuedAt time: Duration) -> SavedLogin {
        let session = Session(
            tokens: server.ledger.grant(to: FakeAccount.demo.email, now: time), issuedAt: time)
        return SavedLogin(email: FakeAccount.demo.email, session: session)
    }

    /// The requests that have no answer yet, by kind and then oldest first.
    public var pending: [PendingRequest] {
        RequestKind.allCases.flatMap { kind in
            endpoint(kind).pending.map {
                PendingRequest(
                    kind: kind, number: $0.number, isHeld: $0.isHeld, isAwaited: $0.isAwaited)
            }
        }
    }

    /// How many requests of each kind have been sent, which may be 0.
    public var requestCounts: [RequestKind: Int] {
        RequestKind.allCases.reduce(into: [:]) { $0[$1] = endpoint($1).requestCount }
    }

    package func endpoint(_ kind: RequestKind) -> FakeEndpoint {
        endpoints[Self.order.firstIndex(of: kind) ?? 0]
    }

    private func send<Response>(
        _ request: FakeServer.Request,
        respond: @escaping @MainActor (FakeServer, _ now: Duration) throws -> Response
    ) async throws -> Response {
        try await endpoint(request.kind).send(request, on: clock) { [server] in
            try respond(server, $0)
        }
    }
}

extension FakeAuthAPI: AuthAPI {
    /// Matches the e-mail without regard to case, and the password byte for byte. Five wrong
    /// passwords in a row throttle an e-mail for 30 seconds.
    public func login(email: String, password: Secret) async throws -> LoginResponse {
        try await send(.login(email: email, password: password)) { server, now in
            try server.logIn(email: email, password: password, now: now)
        }
    }

    /// A challenge lasts for five minutes, or five wrong codes.
    public func verify(code: Secret, challenge: Secret) async throws -> Tokens {
        try await send(.code(code, challenge: challenge)) { server, now in
            try server.verify(code, for: challenge, now: now)
        }
    }

    /// An access token lasts for an hour.
    public func profile(accessToken: Secret) async throws -> Profile {
        try await send(.profile(accessToken)) { server, now in
            try server.profile(for: accessToken, now: now)
        }
    }

    /// Replaces the refresh token, and rejects the old one from then on.
    public func refresh(refreshToken: Secret) async throws -> Tokens {
        try await send(.refresh(refreshToken)) { server, now in
            try server.ledger.renew(refreshToken, now: now)
        }
    }

    /// Revokes every token that descends from the same login.
    public func logout(_ tokens: Tokens) async throws {
        try await send(.logout(tokens.access)) { server, _ in server.ledger.revoke(tokens.access) }
    }
}

extension FakeAuthAPI.Failure {
    package func error(for kind: RequestKind) -> LoginError {
        switch (self, kind) {
        case (.network, _): .network
        case (.server, _): .server
        case (.malformed, _): .malformed
        case (.throttled, _): .throttled(retryAfter: nil)
        case (.rejected, .login): .invalidCredentials
        case (.rejected, .code): .invalidCode
        case (.rejected, _): .sessionExpired
        }
    }
}
