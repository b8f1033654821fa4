import Login
import ReduxSupport
import ReduxTesting

/// How the login is searched.
package struct SearchOptions {
    package var restoresSessions = true
    package var answersGivenUpRequests = true
    /// The names of the sign-in methods to try.
    package var methods: [String] = []
    /// Whether a method waits until the form is filled in. It then takes as many steps as the password,
    /// where one step fewer would triple a search by depth.
    package var fillsInBeforeMethods = false
    /// Whether nothing has been added to the login, so that the explorer need not watch it.
    package var runsOnlyLibraryCode = false
    /// Whether the login's API is the fake itself, and no wrapper of it.
    package var callsOnlyFakes = false
    /// Whether enough wrong secrets can be sent for the fake to throttle an account.
    package var mayBeThrottled = true
    /// The effects of those methods that are the fake's.
    package var libraryEffects: [EffectID] = []

    package init() {}
}

/// The login's part of a search: its moves, the fake's answers, and what its rules remember.
///
/// The driver reaches the login through closures, so that the login may be a store's whole state or a part.
@MainActor
final class LoginDriver {
    let api: FakeAuthAPI
    let clock: EffectClock
    let options: SearchOptions
    /// The login's actions that wait for a timer.
    let delayedActions: () -> [LoginAction]
    /// Whether one of the login's effects is running a sign-in method.
    let isMethodRunning: () -> Bool
    /// The session's keeper, which knows what the state does not show.
    let keeper: () -> SessionKeeper?
    private(set) var state: LoginState
    private(set) var memory = RuleMemory()
    private(set) var mayRestore: Bool
    /// Whether the last move changed nothing, apart from any effects that it started or ended.
    private(set) var wasLastMoveIdle = false

    private let dispatch: (LoginAction) -> Void
    private var tokens: [Secret: FakeToken] = [:]
    private var subscription: Subscription?
    private var challengeTimer: TimerQueue.Timer?

    init<State, Action>(
        store: Store<State, Action>,
        api: FakeAuthAPI,
        options: SearchOptions,
        state login: @escaping (State) -> LoginState,
        action loginAction: @escaping (Action) -> LoginAction?,
        embed: @escaping (LoginAction) -> Action
    ) {
        self.api = api
        self.options = options
        clock = store.clock
        state = login(store.state)
        mayRestore = options.restoresSessions
        dispatch = { store.dispatch(embed($0)) }
        delayedActions = {
            store.runningEffects.compactMap { effect in
                guard case .action(let action as Action) = effect.work else { return nil }
                return loginAction(action)
            }
        }
        isMethodRunning = {
            store.runningEffects.contains { effect in
                effect.traits.ids.contains { $0.unscoped == .signIn }
                    && effect.traits.ids.contains { $0.owner == .app }
            }
        }
        keeper = { store.rootEffects.worker as? SessionKeeper }
        api.server.countsWrongSecrets = options.mayBeThrottled
        for endpoint in api.endpoints {
            endpoint.isHolding = true
        }
        subscription = store.observe { [unowned self] in update(to: login($0)) }
    }

    /// The moves that are not offered in every state.
    struct ChoiceOfMoves: Equatable {
        let hasMethods: Bool
        let hasRestorations: Bool
    }

    var choiceOfMoves: ChoiceOfMoves {
        let mustFillIn = options.fillsInBeforeMethods && state.isSignedOut && state.password.isEmpty
        return ChoiceOfMoves(hasMethods: !mustFillIn, hasRestorations: mayRestore)
    }

    /// Every move, whether or not it applies: the reducer's guards are under test too.
    var moves: [LoginStep] {
        Self.anyTimeMoves + (choiceOfMoves.hasMethods ? options.methods.map(LoginStep.method) : [])
            + (choiceOfMoves.hasRestorations ? Self.restorations : [])
    }

    private static let anyTimeMoves: [LoginStep] =
        FakeAccount.builtIn.map { .fillIn(email: $0.email, password: $0.password) }
        + FakeAccount.builtIn.map { .fillIn(email: $0.email, password: "wrong password") }
        + [.login, .code("012345"), .code("999999"), .cancel, .logout, .reset, .profile, .refresh]

    /// A fresh session, and one whose access token has expired.
    private static let restorations: [LoginStep] = [
        .restore(age: .zero), .restore(age: .seconds(7200)),
    ]

    /// The fake's own answer to each open request, and each way that it can fail.
    var answers: [LoginStep] {
        var answers: [LoginStep] = []
        for (kind, pending) in openRequests {
            // The flow never hears how a revocation fails, or a request that it has given up.
            let isHeard = pending.isAwaited && kind != .logout
            answers.append(.answer(kind, number: pending.number, failure: nil))
            for failure in FakeAuthAPI.Failure.allCases where isHeard || failure == .network {
                answers.append(.answer(kind, number: pending.number, failure: failure))
            }
        }
        for approval in openApprovals {
            answers.append(.approval(number: approval.number, isGranted: true))
            answers.append(.approval(number: approval.number, isGranted: false))
        }
        return answers
    }

    /// Reads one of the fake's tokens. The rules and the situation do that at every step.
    func token(_ secret: Secret) -> FakeToken? {
        if let token = tokens[secret] { return token }
        tokens[secret] = FakeToken(secret)
        return tokens[secret]
    }

    var openApprovals: [FakeEndpoint.Request] {
        api.approvals.held.filter { $0.isAwaited || options.answersGivenUpRequests }
    }

    var openRequests: [(kind: RequestKind, request: FakeEndpoint.Request)] {
        var open: [(kind: RequestKind, request: FakeEndpoint.Request)] = []
        for (kind, endpoint) in zip(RequestKind.allCases, api.endpoints) {
            for request in endpoint.held where request.isAwaited || options.answersGivenUpRequests {
                open.append((kind, request))
            }
        }
        return open
    }

    /// A failed answer is a fault, and so is sending a wrong password or a wrong code.
    func isFault(_ step: LoginStep) -> Bool {
        switch step {
        case .answer(_, _, let failure):
            failure != nil
        case .approval(_, let isGranted):
            !isGranted
        case .tap(.loginTapped, _):
            state.isSignedOut && !state.password.isEmpty
                && !FakeAccount.builtIn.contains { $0.password == state.password }
        case .tap(.codeSubmitted(let code), _):
            state.status.challenge != nil && code != FakeAccount.otp.code
        default:
            false
        }
    }

    func take(_ step: LoginStep) {
        let old = state
        let hadAttempt = memory.attempt != nil
        let couldRestore = mayRestore
        mayRestore = false
        memory.willMake(step, in: state, api: api)
        switch step {
        case .fillIn(let email, let password):
            dispatch(.emailChanged(email))
            dispatch(.passwordChanged(password))
        case .restore(let age):
            dispatch(.sessionRestored(api.savedLogin(issuedAt: clock.now - age)))
        case .tap(let action, _):
            dispatch(action)
        case .answer(let kind, let number, let failure):
            return answer(kind, number: number, failure: failure)
        case .approval(let number, let isGranted):
            if isGranted {
                api.approve(email: FakeAccount.demo.email, number: number)
            } else {
                api.deny(number: number)
            }
            return memory.didAnswerApproval(number: number, in: state, now: clock.now)
        }
        if old.isSignedOut, !state.isSignedOut { memory.didBeginAttempt(by: step, api: api) }
        wasLastMoveIdle =
            !couldRestore && hadAttempt == (memory.attempt != nil) && memory.tokensToRevoke.isEmpty
            && old == state
    }

    private func answer(_ kind: RequestKind, number: Int, failure: FakeAuthAPI.Failure?) {
        let earlierAccess = api.server.ledger.latestAccess
        if let failure { api.fail(kind, with: failure) }
        api.release(kind, number: number)
        let issued = api.server.ledger.latestAccess.flatMap { $0 == earlierAccess ? nil : $0 }
        memory.didAnswer(kind, number: number, issuing: issued, in: state, now: clock.now)
    }

    /// Makes a move of the app around the login. It may sign in or out, as the login's own buttons do.
    func makeOtherMove(meaning action: LoginAction?, _ move: () -> Void) {
        let wasSignedOut = state.isSignedOut
        mayRestore = false
        memory.forgetLastStep()
        if let action { memory.willMake(.tap(action, line: ""), in: state, api: api) }
        move()
        if wasSignedOut, state.isLoading {
            memory.didBeginAttempt(by: isMethodRunning() ? .method("") : .login, api: api)
        }
    }

    /// Call it before a request of the app around the login is answered.
    func willDeliverOtherAnswer() {
        memory.forgetLastStep()
    }

    /// A stand-in for an action that carries tokens or times, which differ from one path to another.
    static func comparisonKey(of action: LoginAction) -> AnyHashable? {
        switch action {
        case .loginSucceeded: "loginSucceeded"
        case .renewalSucceeded: "renewalSucceeded"
        case .codeRequested: "codeRequested"
        default: nil
        }
    }

    private func update(to new: LoginState) {
        let old = exchange(&state, with: new)
        if new.isSignedOut, !old.isSignedOut { memory.didSignOut() }
        if let session = new.session, !old.isLoggedIn {
            memory.didSignIn(with: session.tokens, now: clock.now)
        }
        guard new.status.challenge != old.status.challenge else { return }
        // The app sets no timer for a challenge's expiry, so time needs this one to get there.
        challengeTimer.map(clock.cancel)
        challengeTimer = new.status.challenge.flatMap { api.server.challenges[$0] }.map {
            clock.schedule(after: $0.expiry - clock.now) {}
        }
    }
}
