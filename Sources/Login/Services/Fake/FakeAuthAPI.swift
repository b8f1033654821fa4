import Redux

/// A login server in memory, whose answers can be delayed, held, reordered and made to fail.
///
/// It knows `demo@example.com` with the password `correct horse`, and `otp@example.com` with
/// `battery staple` and the code `012345`. It works out each answer at the moment of answering,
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
        /// Its place among the requests of its kind, from 1, as ``release(_:number:)`` takes it.
        public let number: Int
        /// Whether it waits to be released, and not for its latency.
        public let isHeld: Bool
        /// Whether the app still waits for it, and has not given it up.
        public let isAwaited: Bool
    }

    package typealias Desk = RequestDesk<FakeServer.Request, FakeServer.Answer>

    /// How long an answer takes, for requests from now on.
    public var latency: Duration {
        get { desk(.login).latency }
        set { for desk in desks { desk.latency = newValue } }
    }

    package private(set) var server: FakeServer
    /// One for each kind, in the order of the kinds.
    private lazy var desks: [Desk] = RequestKind.allCases.map { kind in
        let desk = Desk(name: kind.rawValue) { [unowned self] in try server.answer($0, now: $1) }
        desk.latency = .milliseconds(300)
        return desk
    }
    private let clock: EffectClock?

    /// Creates a fake that waits on the clock of whichever store calls it.
    public init() {
        clock = nil
        server = FakeServer(startedAt: .zero)
    }

    /// Creates a fake that waits on `clock`. Give the store the same one.
    public init(clock: EffectClock) {
        self.clock = clock
        server = FakeServer(startedAt: clock.now)
    }

    /// Adds or replaces an account. Its name is the e-mail's local part.
    public func addAccount(email: String, password: Secret) {
        let profile = Profile(name: String(email.prefix { $0 != "@" }), email: email)
        server.add(FakeAccount(email: email, password: password, profile: profile))
    }

    /// Makes the next answer of a kind fail. Several failures queue up.
    public func fail(_ kind: RequestKind, with failure: Failure) {
        desk(kind).fail(with: failure.error(for: kind))
    }

    /// Leaves requests of a kind unanswered from now on, until they are released.
    public func hold(_ kind: RequestKind) {
        desk(kind).isHolding = true
    }

    /// Answers the oldest held request of a kind, or the one sent as `number`, counted from 1.
    /// A request that the app gave up is still held.
    ///
    /// - Returns: Whether there was such a request.
    @discardableResult
    public func release(_ kind: RequestKind, number: Int? = nil) -> Bool {
        desk(kind).release(number: number)
    }

    /// Stops holding a kind, and answers all that are held, oldest first.
    public func resume(_ kind: RequestKind) {
        desk(kind).resume()
    }

    /// What an earlier run would have saved, had the demo account signed in at `time`.
    package func savedLogin(issuedAt time: Duration) -> SavedLogin {
        let session = Session(tokens: server.grant(to: .demo, now: time), issuedAt: time)
        return SavedLogin(email: FakeAccount.demo.email, session: session)
    }

    /// Returns a function that puts the server and its requests back, and says whether it could.
    package func checkpoint() -> () -> Bool {
        let (server, desks, checkpoints) = (server, desks, desks.map { $0.checkpoint })
        return {
            self.server = server
            return zip(desks, checkpoints).allSatisfy { $0.rewind(to: $1) }
        }
    }

    /// The requests that have no answer yet, by kind and then oldest first.
    public var pending: [PendingRequest] {
        openRequests.map {
            PendingRequest(
                kind: $0.request.kind, number: $0.number, isHeld: $0.isHeld,
                isAwaited: $0.gate.isAwaited)
        }
    }

    package var openRequests: [Desk.Pending] {
        desks.flatMap { $0.pending }
    }

    /// How many requests of each kind have been sent, which may be 0.
    public var requestCounts: [RequestKind: Int] {
        RequestKind.allCases.reduce(into: [:]) { $0[$1] = desk($1).count }
    }

    @inline(__always)
    private func send(_ request: FakeServer.Request) async throws -> FakeServer.Answer {
        try await desk(request.kind).send(request, on: clock)
    }

    package func desk(_ kind: RequestKind) -> Desk {
        desks[kind.index]
    }
}

extension FakeAuthAPI: AuthAPI {
    /// Matches the e-mail without regard to case, and the password byte for byte. Five wrong
    /// passwords in a row throttle an e-mail for 30 seconds.
    public func login(email: String, password: Secret) async throws -> LoginResponse {
        let answer = try await send(.login(email: email, password: password))
        if case .challenge(let challenge) = answer { return .needsCode(challenge: challenge) }
        return try .signedIn(answer.tokens)
    }

    /// A challenge lasts for five minutes, or five wrong codes.
    public func verify(code: Secret, challenge: Secret) async throws -> Tokens {
        try await send(.code(code, challenge: challenge)).tokens
    }

    /// An access token lasts for an hour.
    public func profile(accessToken: Secret) async throws -> Profile {
        try await send(.profile(accessToken)).profile
    }

    /// Replaces the refresh token, and rejects the old one from then on.
    public func refresh(refreshToken: Secret) async throws -> Tokens {
        try await send(.refresh(refreshToken)).tokens
    }

    /// Revokes every token that descends from the same login.
    public func logout(_ tokens: Tokens) async throws {
        _ = try await send(.logout(tokens.access))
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
