import Login
import ReduxTesting

/// The real login store in front of a fake that holds every request for the explorer to answer.
@MainActor
package final class LoginWorld: Explorable {
    package enum Move: Equatable, Sendable {
        case fillIn(email: String, password: Secret)
        case code(Secret)
        case login, cancel, logout, reset, profile, refresh
    }

    package struct Answer: Equatable, Sendable {
        package let kind: RequestKind
        /// The request's place among those of its kind, from 1.
        package let number: Int
        /// `nil` for the fake's own answer.
        package let failure: FakeAuthAPI.Failure?

        package init(kind: RequestKind, number: Int, failure: FakeAuthAPI.Failure?) {
            (self.kind, self.number, self.failure) = (kind, number, failure)
        }
    }

    /// What the rules remember of the sign-in that the person has not given up.
    struct Attempt {
        /// How many requests had been sent before it.
        let earlierRequests: [RequestKind: Int]
        /// Set when the server accepts credentials that were sent in this attempt.
        var accepted: FakeToken.Login?
    }

    package let store: Store<LoginState, LoginAction>
    package let api: FakeAuthAPI
    /// Request counts up to these tell situations apart, for a search that asks for a count.
    let countLimits: [RequestKind: Int]
    private(set) var attempt: Attempt?
    /// Set if the last step answered a request of an earlier attempt while another was under way.
    private var lateAnswer: (status: LoginState.Status, time: Duration)?
    private var subscriptions: [Subscription] = []
    private var challengeTimer: TimerQueue.Timer?

    /// Tests plant bugs by passing another reducer or other middleware.
    package init(
        clock: EffectClock,
        reducer: Reducer<LoginState, LoginAction> = Reducer(returning: loginReducer),
        middleware: (FakeAuthAPI, EffectClock) -> [Middleware<LoginState, LoginAction>] =
            loginMiddleware,
        countLimits: [RequestKind: Int] = [:]
    ) {
        api = FakeAuthAPI(clock: clock)
        RequestKind.allCases.forEach(api.hold)
        self.countLimits = countLimits
        store = Store(
            initialState: LoginState(), reducer: reducer, middleware: middleware(api, clock),
            clock: clock)
        subscriptions = [
            store.subscribe(to: \.isSignedOut) { [unowned self] in if $0 { attempt = nil } },
            store.subscribe(to: \.status.challenge) { [unowned self] in watch(challenge: $0) },
        ]
    }

    package var state: LoginState { store.state }

    /// Every move, whether or not it applies: the reducer's guards are under test too.
    package var moves: [Move] { Self.allMoves }

    private static let allMoves: [Move] =
        FakeAccount.builtIn.map { .fillIn(email: $0.email, password: $0.password) }
        + FakeAccount.builtIn.map { .fillIn(email: $0.email, password: "wrong password") }
        + [.login] + FakeAccount.builtIn.compactMap(\.code).map(Move.code)
        + [.code("999999"), .cancel, .logout, .reset, .profile, .refresh]

    package var answers: [Answer] {
        liveRequests.flatMap { pending in
            ([nil] + FakeAuthAPI.Failure.allCases).map {
                Answer(kind: pending.request.kind, number: pending.number, failure: $0)
            }
        }
    }

    package var situation: LoginSituation { LoginSituation(self) }

    /// The requests that the app has not given up.
    var liveRequests: [FakeAuthAPI.Desk.Pending] { api.openRequests.filter(\.gate.isAwaited) }

    var wasEndedByLateAnswer: Bool {
        // If time has passed since, it was a timer that changed the status.
        lateAnswer.map { $0.status != state.status && $0.time == store.clock.now } ?? false
    }

    func isOfCurrentAttempt(_ kind: RequestKind, number: Int) -> Bool {
        attempt.map { number > $0.earlierRequests[kind, default: 0] } ?? false
    }

    package func make(_ move: Move) {
        lateAnswer = nil
        if move == .logout || (move == .cancel && !state.isLoggedIn) { attempt = nil }
        switch move {
        case .fillIn(let email, let password):
            store.dispatch(.emailChanged(email))
            store.dispatch(.passwordChanged(password))
        case .login:
            let wasSignedOut = state.isSignedOut
            store.dispatch(.loginTapped)
            if wasSignedOut, !state.isSignedOut {
                attempt = Attempt(earlierRequests: api.requestCounts)
            }
        case .code(let code): store.dispatch(.codeSubmitted(code))
        case .cancel: store.dispatch(.cancelTapped)
        case .logout: store.dispatch(.logoutTapped)
        case .reset: store.dispatch(.resetTapped)
        case .profile: store.dispatch(.profile(.requested))
        case .refresh: store.dispatch(.refreshTapped)
        }
    }

    package func deliver(_ answer: Answer) {
        let isCurrent = isOfCurrentAttempt(answer.kind, number: answer.number)
        lateAnswer = !isCurrent && state.isLoading ? (state.status, store.clock.now) : nil
        let earlierLogin = api.server.ledger.latestLogin
        if let failure = answer.failure { api.fail(answer.kind, with: failure) }
        api.release(answer.kind, number: answer.number)
        let login = api.server.ledger.latestLogin
        if isCurrent, login != earlierLogin { attempt?.accepted = login }
    }

    /// The app sets no timer for a challenge's expiry, so time needs this one to get there.
    private func watch(challenge: Secret?) {
        let clock = store.clock
        challengeTimer.map(clock.cancel)
        challengeTimer = challenge.flatMap { api.server.challenges[$0] }.map {
            clock.schedule(after: $0.expiry - clock.now) {}
        }
    }
}
