import Login
import ReduxTesting
import Testing

@MainActor
struct FeatureTests {
    struct Pair: Equatable { var first = LoginState.demo, second = LoginState.demo }
    enum Action: Equatable {
        case first(LoginAction)
        case second(LoginAction)
    }

    let api = FakeAuthAPI()

    var pair: Feature<Pair, Action> {
        let login = loginFeature(api: api)
        return .combine(
            login.scoped(
                state: \.first, action: { if case .first(let action) = $0 { action } else { nil } },
                embed: { .first($0) }),
            login.scoped(
                state: \.second,
                action: { if case .second(let action) = $0 { action } else { nil } },
                embed: { .second($0) }))
    }

    @Test func `two logins in one store cancel independently`() async throws {
        let store = TestStore(initialState: Pair(), feature: pair)
        try await store.send(.first(.loginTapped)) { $0.first.status = .signingIn }
        try await store.send(.second(.loginTapped)) { $0.second.status = .signingIn }
        try await store.send(.first(.cancelTapped)) { $0.first.status = .signedOut }
        #expect(api.pending.map(\.isAwaited) == [false, true])
        let failure = await #expect(throws: TestStoreFailure.self) { try await store.finish() }
        #expect(failure?.message.hasSuffix(#"the effect "signIn""#) == true)

        try await store.advance(by: api.latency)
        let secondSucceeded = { (session: Session) in Action.second(.loginSucceeded(session)) }
        try await store.receive(secondSucceeded) { state, session in
            state.second.status = .signedIn(session)
            state.second.password = ""
        }
        #expect(api.requestCounts == [.login: 2, .profile: 1, .code: 0, .refresh: 0, .logout: 0])
    }

    @Test func `an app's own id does not touch the profile`() async {
        let store = Store(initialState: Pair(), feature: pair, clock: .virtual())
        store.dispatch(.first(.loginTapped))
        await store.clock.advance(by: api.latency)
        store.run(.send(.second(.resetTapped)).cancellable(id: "profile"))
        await store.clock.advance(by: api.latency)
        #expect(store.state.first.profile.value?.name == "Demo User")
    }

    @Test(arguments: [(0, 900), (5000, 0)])
    func `a store that is created signed in renews its tokens`(now: Int, delay: Int) async throws {
        let store = TestStore(
            initialState: LoginState(status: .signedIn(.sample)), feature: loginFeature(api: api),
            clock: .virtual(startingAt: .seconds(now)))
        try await store.advance(by: .seconds(delay))
        try await store.receive(.renewalDue) {
            $0.changeSession { $0.renewal = .inFlight(failures: 0) }
        }
        #expect(api.pending.map(\.kind) == [.refresh])
    }

    @Test func `a store that is created throttled lifts the throttle`() async throws {
        let store = TestStore(
            initialState: LoginState(error: .throttled(retryAfter: nil)),
            feature: loginFeature(api: api))
        try await store.advance(by: #require(store.state.throttleDelay))
        try await store.receive(.throttleEnded) { $0.error = nil }
        try await store.finish()
    }

    @Test func `with storage, the next store is signed in`() async {
        let storage = PersistenceTests.Memory()
        let feature = loginFeature(api: api, storage: storage)
        let store = Store(initialState: .demo, feature: feature, clock: .virtual())
        store.dispatch(.loginTapped)
        await store.clock.advance(by: api.latency)
        let next = Store(initialState: LoginState(), feature: feature, clock: .virtual())
        #expect(next.state.isLoggedIn && next.state.session == store.state.session)
    }

    @Test(arguments: ["signIn", "profile", "renewal"] as [EffectID])
    func `an app's own ids are not the login's, even with no scope`(id: EffectID) async {
        let store = Store(initialState: .demo, feature: loginFeature(api: api), clock: .virtual())
        store.dispatch(.loginTapped)
        for pause in [api.latency, api.latency, .seconds(3600)] {
            store.run(.cancel(id))
            await store.clock.advance(by: pause)
        }
        #expect(store.state.profile.value?.name == "Demo User")
        #expect(api.requestCounts[.refresh] == 1)
    }

    @Test func `a session that is dated in the future is renewed as a new one would be`() async {
        let session = Session(tokens: Session.sample.tokens, issuedAt: .seconds(100_000))
        let store = Store(
            initialState: LoginState(status: .signedIn(session)), feature: loginFeature(api: api),
            clock: .virtual())
        await store.clock.advance(by: .seconds(899))
        #expect(api.requestCounts[.refresh] == 0)
        await store.clock.advance(by: .seconds(1))
        #expect(api.requestCounts[.refresh] == 1)
    }

    @Test(arguments: ["", " \t", "\u{200B}"] as [Secret])
    func `a blank code is refused without being sent`(code: Secret) async throws {
        let waiting = LoginState.Status.needsCode(challenge: "c")
        let store = TestStore(
            initialState: LoginState(status: waiting), feature: loginFeature(api: api))
        try await store.send(.codeSubmitted(code)) { $0.status = .verifyingCode(challenge: "c") }
        try await store.receive(.codeFailed(.invalidCode)) {
            $0.status = waiting
            $0.error = .invalidCode
        }
        try await store.finish()
        #expect(api.requestCounts[.code] == 0)
    }

    @Test(arguments: [true, false])
    func `a fake that the explorer does not control is no pass`(isHeld: Bool) async {
        let explorer = Explorer { clock in
            let api = FakeAuthAPI()
            if isHeld { api.hold(.login) }
            return StubbedApp(
                Store(initialState: .demo, feature: loginFeature(api: api), clock: clock),
                moves: [.loginTapped], rules: [.always("No refusal") { $0.error != .server }])
        }
        guard case .stuck(let reason, let path) = await explorer.explore(depth: 4).verdict else {
            Issue.record("The search was not refused")
            return
        }
        #expect(reason.contains(#"does not control the fake "login""#))
        #expect(path == [.move(.loginTapped)])
    }

    @Test(arguments: [true, false])
    func `tokens from elsewhere are dated now, saved and renewed in time`(isSigningIn: Bool) async {
        let storage = PersistenceTests.Memory()
        let login: Feature<Pair, Action> = loginFeature(api: api, storage: storage).scoped(
            state: \.first, action: { if case .first(let action) = $0 { action } else { nil } },
            embed: { .first($0) })
        let store = Store(
            initialState: Pair(), feature: login, clock: .virtual(startingAt: .seconds(5000)))
        api.hold(.profile)
        if isSigningIn { store.dispatch(.first(.loginTapped)) }
        store.dispatch(.first(.tokensReceived(Session.sample.tokens, email: "a@b")))
        let session = Session(tokens: Session.sample.tokens, issuedAt: .seconds(5000))
        #expect(storage.saves == [SavedLogin(email: "a@b", session: session)])
        await store.clock.advance(by: .seconds(899))
        #expect(store.state.first.session == session)
        await store.clock.advance(by: .seconds(1.1))
        #expect(api.requestCounts[.refresh] == 1)
    }
}
