@_exported import Login
import ReduxSupport
@_exported import ReduxTesting

/// The real login store in front of a fake that holds every request for the explorer to answer.
///
/// ```swift
/// Explorer(rules: LoginWorld.rules) { LoginWorld(clock: $0) { _ in myFeature } }
/// ```
@MainActor
public final class LoginWorld: Explorable {
    /// Something that a person can do. It prints as the lines of a script.
    public struct Move: Equatable, Sendable {
        package enum Kind: Equatable {
            case fillIn(email: String, password: Secret)
            /// One action, and the line that dispatches it.
            case tap(LoginAction, line: String)
            /// The app starts with a session of this age. It can only be the first step.
            case restore(age: Duration)
        }

        package let kind: Kind

        package init(_ kind: Kind) {
            self.kind = kind
        }
    }

    /// A request finishing, even one that the app has given up. It prints as the lines of a script.
    public struct Answer: Equatable, Sendable {
        package let kind: RequestKind
        /// The request's place among those of its kind, from 1.
        package let number: Int
        /// It is `nil` for the fake's own answer.
        package let failure: FakeAuthAPI.Failure?

        package init(kind: RequestKind, number: Int, failure: FakeAuthAPI.Failure?) {
            self.kind = kind
            self.number = number
            self.failure = failure
        }
    }

    /// What a search leaves out, or tells apart.
    package struct Options {
        package var restoresSessions = true
        package var answersGivenUpRequests = true
        /// Request counts up to these tell situations apart, for a search that asks for a count.
        package var countLimits: [RequestKind: Int] = [:]

        package init() {}
    }

    /// The real store.
    public let store: Store<LoginState, LoginAction>
    /// The fake server.
    public let api: FakeAuthAPI
    /// Set it to go on past work that the explorer cannot see. Such a search is never complete.
    public var allowsUnseenWork: Bool

    package let runsOnlyLibraryCode: Bool
    package private(set) var wasLastMoveIdle = false
    let options: Options
    private(set) var memory = RuleMemory()
    private(set) var mayRestore: Bool
    private var subscription: Subscription?
    private var challengeTimer: TimerQueue.Timer?

    /// The login, with your own reducer and middleware after its own.
    public convenience init(
        clock: EffectClock,
        adding feature: (FakeAuthAPI) -> Feature<LoginState, LoginAction>
    ) {
        self.init(clock: clock, runsOnlyLibraryCode: false) {
            .combine(loginFeature(api: $0), feature($0))
        }
    }

    /// The login alone.
    package convenience init(clock: EffectClock, options: Options = Options()) {
        self.init(clock: clock, options: options, runsOnlyLibraryCode: true) {
            loginFeature(api: $0)
        }
    }

    /// Tests plant bugs by passing another feature.
    package init(
        clock: EffectClock,
        options: Options = Options(),
        runsOnlyLibraryCode: Bool,
        feature: (FakeAuthAPI) -> Feature<LoginState, LoginAction>
    ) {
        api = FakeAuthAPI(clock: clock)
        allowsUnseenWork = false
        for kind in RequestKind.allCases {
            api.hold(kind)
        }
        self.options = options
        self.runsOnlyLibraryCode = runsOnlyLibraryCode
        mayRestore = options.restoresSessions
        store = Store(initialState: LoginState(), feature: feature(api), clock: clock)
        subscription = store.subscribe(to: Phase.init) { [unowned self] phase in
            if phase.isSignedOut { memory.attempt = nil }
            watch(challenge: phase.challenge)
        }
    }

    private struct Phase: Equatable {
        let isSignedOut: Bool
        let challenge: Secret?

        init(of state: LoginState) {
            isSignedOut = state.isSignedOut
            challenge = state.status.challenge
        }
    }

    /// The store's state.
    public var state: LoginState { store.state }

    /// Every move, whether or not it applies: the reducer's guards are under test too.
    public var moves: [Move] {
        Self.fillIns + Self.taps + (mayRestore ? Self.restorations : [])
    }

    private static let fillIns: [Move] =
        (FakeAccount.builtIn.map { .fillIn(email: $0.email, password: $0.password) }
        + FakeAccount.builtIn.map { .fillIn(email: $0.email, password: "wrong password") }).map(
            Move.init)

    private static let taps: [Move] = [
        .login, .code("012345"), .code("999999"), .cancel, .logout, .reset, .profile, .refresh,
    ].map(Move.init)

    /// A fresh session, and one whose access token has expired.
    private static let restorations: [Move] = [.zero, .seconds(7200)].map {
        Move(.restore(age: $0))
    }

    /// The fake's own answer to each open request, and each way that it can fail.
    public var answers: [Answer] {
        openRequests.flatMap { kind, pending in
            // The flow never hears how a revocation fails, or a request that it has given up.
            let isHeard = pending.isAwaited && kind != .logout
            let failures = isHeard ? FakeAuthAPI.Failure.allCases : [.network]
            return ([nil] + failures).map {
                Answer(kind: kind, number: pending.number, failure: $0)
            }
        }
    }

    /// The state, the open requests, the server and the rules' memory, with tokens renamed.
    public var situation: some Hashable { LoginSituation(self) }

    var openRequests: [(kind: RequestKind, request: FakeEndpoint.Request)] {
        RequestKind.allCases.flatMap { kind in
            api.endpoint(kind).held.filter { $0.isAwaited || options.answersGivenUpRequests }
                .map { (kind, $0) }
        }
    }

    /// Sending a wrong password or a wrong code is a fault.
    public func isFault(move: Move) -> Bool {
        switch move.kind {
        case .tap(.loginTapped, _):
            state.isSignedOut && !state.password.isEmpty
                && !FakeAccount.builtIn.contains { $0.password == state.password }
        case .tap(.codeSubmitted(let code), _):
            state.status.challenge != nil && code != FakeAccount.otp.code
        default:
            false
        }
    }

    /// Each failure is a fault.
    public func isFault(answer: Answer) -> Bool {
        answer.failure != nil
    }

    /// Dispatches the move's actions.
    public func make(_ move: Move) {
        let old = state
        let hadAttempt = memory.attempt != nil
        let couldRestore = mayRestore
        mayRestore = false
        memory.willMake(move.kind, in: state, api: api)
        switch move.kind {
        case .fillIn(let email, let password):
            store.dispatch(.emailChanged(email))
            store.dispatch(.passwordChanged(password))
        case .restore(let age):
            store.dispatch(.sessionRestored(api.savedLogin(issuedAt: store.clock.now - age)))
        case .tap(let action, _):
            store.dispatch(action)
        }
        if old.isSignedOut, !state.isSignedOut { memory.didBeginAttempt(by: move.kind, api: api) }
        wasLastMoveIdle =
            !couldRestore && hadAttempt == (memory.attempt != nil) && memory.tokenToRevoke == nil
            && old == state
    }

    /// Releases the request.
    public func deliver(_ answer: Answer) {
        let earlierAccess = api.server.ledger.latestAccess?.secret
        if let failure = answer.failure { api.fail(answer.kind, with: failure) }
        api.release(answer.kind, number: answer.number)
        let issued = api.server.ledger.latestAccess.flatMap {
            $0.secret == earlierAccess ? nil : $0
        }
        memory.didDeliver(answer, issuing: issued, in: state, now: store.clock.now)
    }

    /// The app sets no timer for a challenge's expiry, so time needs this one to get there.
    private func watch(challenge secret: Secret?) {
        let clock = store.clock
        challengeTimer.map(clock.cancel)
        challengeTimer = secret.flatMap { api.server.challenges[$0] }.map {
            clock.schedule(after: $0.expiry - clock.now) {}
        }
    }
}

extension LoginWorld: TrustedApp {
    package func comparisonKey(of action: Any) -> AnyHashable? {
        switch action as? LoginAction {
        case .loginSucceeded: "loginSucceeded"
        case .renewalSucceeded: "renewalSucceeded"
        case .codeRequested: "codeRequested"
        case let other: other
        }
    }
}
