import Login
import LoginTesting
import Testing

@MainActor
struct MethodTests {
    let api = FakeAuthAPI()
    let clock = EffectClock.virtual()

    func store(
        _ method: SignInMethod? = nil, storage: (any LoginStorage)? = nil
    ) -> Store<LoginState, LoginAction> {
        var methods = api.methods
        methods["own"] = method
        return Store(
            initialState: LoginState(email: "typed@example.com"),
            feature: loginFeature(api: api, methods: methods, storage: storage), clock: clock)
    }

    @Test func `a double tap starts one attempt, which may take minutes`() async {
        let store = store()
        store.dispatch(.methodTapped("device"))
        store.dispatch(.methodTapped("browser"))
        await clock.advance(by: .seconds(600))
        #expect(store.state.status == .signingIn && store.state.approval?.code == "WDJB-MJHT")
        #expect(api.approve(email: "demo@example.com") && !api.deny())
        await clock.advance(by: .seconds(1))
        #expect(store.state.email == "demo@example.com" && store.state.approval == nil)
        #expect(store.state.profile.value?.name == "Demo User")
    }

    @Test(arguments: [LoginAction.cancelTapped, .logoutTapped])
    func `an approval for an attempt that was given up does not end the next`(giveUp: LoginAction)
        async
    {
        let store = store()
        for action in [.methodTapped("browser"), giveUp, .methodTapped("browser")] {
            store.dispatch(action)
            await clock.advance(by: .seconds(1))
        }
        #expect(api.approve(email: "demo@example.com", number: 1))
        await clock.advance(by: .seconds(1))
        #expect(store.state.status == .signingIn)
        api.deny()
        await clock.advance(by: .seconds(1))
        #expect(store.state.error == .denied)
    }

    @Test func `an attempt runs out after half an hour`() async {
        let store = store()
        store.dispatch(.methodTapped("browser"))
        await clock.advance(by: .seconds(1799))
        #expect(store.state.isLoading)
        await clock.advance(by: .seconds(1))
        #expect(store.state.error == .codeExpired && store.state.approval == nil)
    }

    @Test func `closing the sheet is no error`() async {
        let store = store { _ in throw CancellationError() }
        store.dispatch(.methodTapped("own"))
        await clock.settle()
        #expect(store.state == LoginState(email: "typed@example.com"))
    }

    @Test func `a name that is no method's says so`() {
        let store = store()
        store.dispatch(.methodTapped("pasky"))
        #expect(store.state.status == .signedOut)
        #expect(store.state.errorMessage?.contains("\"pasky\"") == true)
    }

    @Test func `the e-mail is the profile's, not the form's, and is saved`() async throws {
        let storage = PersistenceTests.Memory()
        let tokens = try api.tokens(for: "demo@example.com")
        let store = store({ _ in (tokens, nil) }, storage: storage)
        store.dispatch(.methodTapped("own"))
        await clock.advance(by: .seconds(1))
        #expect(storage.saves.map(\.email) == ["", "demo@example.com"])
        #expect(store.state.email == "demo@example.com" && api.requestCounts[.logout] == 0)
    }

    @Test func `tokens that come after a cancel are revoked`() async throws {
        let tokens = try api.tokens(for: "demo@example.com")
        let store = store { [clock] _ in
            try? await clock.sleep(for: .seconds(60))
            return (tokens, "demo@example.com")
        }
        store.dispatch(.methodTapped("own"))
        await clock.advance(by: .seconds(1))
        store.dispatch(.cancelTapped)
        await clock.advance(by: .seconds(120))
        #expect(store.state.status == .signedOut && api.requestCounts[.logout] == 1)
    }

    @Test func `a parent that resets the login ends the attempt`() async {
        let reset = Reducer<LoginState, LoginAction?> { if $1 == nil { $0 = LoginState() } }
        let login = loginFeature(api: api, methods: api.methods).scoped(
            state: \LoginState.self, action: { $0 }, embed: { LoginAction?.some($0) })
        let store = Store(
            initialState: LoginState(), feature: .combine(login, Feature(reducer: reset)),
            clock: clock)
        store.dispatch(.methodTapped("browser"))
        await clock.advance(by: .seconds(1))
        store.dispatch(nil)
        api.approve(email: "demo@example.com")
        await clock.advance(by: .seconds(1))
        #expect(store.state == LoginState())
    }

    @Test(arguments: [false, true])
    func `the explorer finds a late approval that signs in`(isPlanted: Bool) async {
        let explorer = Explorer { clock in
            let api = FakeAuthAPI()
            var feature = loginFeature(api: api, methods: api.methods)
            if isPlanted { feature = Self.featureThatNeverCancels(api: api, clock: clock) }
            return StubbedApp(
                Store(initialState: LoginState(), feature: feature, clock: clock),
                moves: [.methodTapped("browser")], rules: []
            ).includingLogin(api: api, state: \.self, action: { $0 }, embed: { $0 })
        }
        let result = await explorer.explore(faults: 1)
        guard isPlanted else { return #expect(result.verdict == .passed) }
        #expect(
            "\(result)".split(separator: "\n").prefix(4).map { $0.trimmingPrefix("  ") } == [
                "Broken in 3 steps: Only credentials accepted in the current attempt sign a user in",
                "methodTapped(browser, parameters: [])", "cancel",
                "answer: fake approve demo@example.com 1",
            ])
    }

    /// The method only waits, and the real work goes on in an effect that nothing cancels.
    static func featureThatNeverCancels(api: FakeAuthAPI, clock: EffectClock) -> Feature<
        LoginState, LoginAction
    > {
        let waits: SignInMethod = { _ in
            try await clock.sleep(for: .seconds(3600))
            throw CancellationError()
        }
        let uncancelled = Middleware<LoginState, LoginAction>.after { action, old, _ in
            guard action == .methodTapped("browser"), old.isSignedOut else { return .none }
            return .run { send in
                if let result = try? await api.methods["browser"]?(SignInAttempt { _ in }) {
                    send(.tokensReceived(result.tokens))
                }
            }
        }
        return .combine(
            loginFeature(api: api, methods: ["browser": waits]),
            Feature(reducer: Reducer { _, _ in }, middleware: [uncancelled]))
    }
}
