import Login
import ReduxTesting
import Testing

/// Each call is an effect in virtual time, to a server that holds every request.
@MainActor
final class AuthorizerTests {
    let api = FakeAuthAPI()
    let authorizer = Authorizer()
    let shop = Stub<Secret, Void>("shop") { _ in }
    lazy var store = Store(
        initialState: .demo, feature: loginFeature(api: api, authorizer: authorizer),
        clock: .virtual())
    /// How each call ended, by its name.
    var outcomes: [String: String] = [:]

    init() async {
        shop.hold()
        await signIn()
        api.hold(.refresh)
    }

    var token: Secret? { store.state.session?.tokens.access }
    var renewalCount: Int? { api.requestCounts[.refresh] }
    var sentTokens: [Secret?] { shop.pending.map(\.request) }

    func signIn() async {
        store.dispatch(.passwordChanged("correct horse"))
        store.dispatch(.loginTapped)
        await store.clock.advance(by: .seconds(1))
    }

    func call(_ names: String...) async {
        for name in names {
            let effect = Effect<LoginAction>.run { [self] _ in
                do {
                    try await authorizer.withToken { try await shop.call($0) }
                    outcomes[name] = "done"
                } catch {
                    outcomes[name] = "\(error)"
                }
            }
            store.run(effect.cancellable(id: "\(name)"))
        }
        await store.clock.settle()
    }

    func answer(with error: (any Error)? = nil) async {
        error.map(shop.fail)
        shop.release()
        await store.clock.settle()
    }

    func refuse() async {
        await answer(with: LoginError.sessionExpired)
    }

    func answerRenewal(with failure: FakeAuthAPI.Failure? = nil) async {
        if let failure { api.fail(.refresh, with: failure) }
        api.release(.refresh)
        await store.clock.settle()
    }

    @Test func `refusals share one renewal, and a late one causes none`() async {
        let first = token
        await call("a", "b", "c")
        #expect(sentTokens == [first, first, first])
        await refuse()
        await refuse()
        await answerRenewal()
        await refuse()
        #expect(token != first)
        #expect(sentTokens == [token, token, token])
        #expect(renewalCount == 1)
        shop.resume()
        await store.clock.settle()
        #expect(outcomes == ["a": "done", "b": "done", "c": "done"])
    }

    @Test func `a request runs twice at most, and other errors are passed on`() async {
        await call("twice")
        await refuse()
        await answerRenewal()
        await refuse()
        await call("other")
        await answer(with: LoginError.server)
        #expect(outcomes == ["twice": "sessionExpired", "other": "server"])
        #expect(shop.requestCount == 3)
        #expect(renewalCount == 1)
    }

    @Test(arguments: [true, false])
    func `a token that is still good serves while it is renewed`(isInFlight: Bool) async {
        let first = token
        // Skipping fires no timer, as in an app that has been in the background.
        if isInFlight {
            store.dispatch(.refreshTapped)
        } else {
            store.clock.skip(to: .seconds(3500))
        }
        await call("a")
        await answerRenewal(with: .network)
        await call("b")
        #expect(sentTokens == [first, first])
        #expect(renewalCount == 1)
    }

    @Test func `a call with an expired token waits for the renewal`() async {
        store.clock.skip(to: .seconds(4000))
        await call("a")
        #expect(sentTokens.isEmpty)
        await answerRenewal()
        #expect(sentTokens == [token])
    }

    @Test
    func `an endpoint that refuses every token causes few renewals, and a later death one more`()
        async
    {
        api.resume(.refresh)
        api.latency = .zero
        shop.resume()
        for _ in 0..<600 {
            store.run(
                .run { [self] _ in
                    try? await authorizer.withToken { _ in throw LoginError.sessionExpired }
                })
            await store.clock.advance(by: .seconds(1))
        }
        #expect(renewalCount == 13)
        await store.clock.advance(by: .seconds(60))
        shop.fail(with: LoginError.sessionExpired)
        await call("a")
        await store.clock.advance(by: .zero)
        #expect(outcomes == ["a": "done"])
        #expect(renewalCount == 14)
    }

    @Test(arguments: [true, false])
    func `an answer that comes after its sign-in has ended is withheld`(signsInAgain: Bool) async {
        await call("a")
        store.dispatch(.logoutTapped)
        if signsInAgain { await signIn() }
        await answer()
        #expect(outcomes == ["a": "sessionExpired"])
    }

    @Test func `a failed renewal fails its calls, and a refused token is never sent again`() async {
        await call("a")
        await refuse()
        await call("b")
        await answerRenewal(with: .network)
        #expect(outcomes == ["a": "network", "b": "network"])
        await call("c")
        #expect(sentTokens.isEmpty)
        #expect(renewalCount == 2)
    }

    @Test func `a throttle leaves a good token in use, and sends no renewal for a bad one`() async {
        store.dispatch(.refreshTapped)
        await store.clock.settle()
        await answerRenewal(with: .throttled)
        await call("a")
        #expect(sentTokens == [token])
        await refuse()
        await call("b")
        #expect(Set(outcomes.values) == ["throttled(retryAfter: nil)"])
        #expect(outcomes.count == 2)
        #expect(renewalCount == 1)
    }

    @Test func `a logout fails the calls that wait, and none gets the next sign-in's token`() async
    {
        await call("waiting", "slow")
        await refuse()
        store.dispatch(.logoutTapped)
        await call("signed out")
        #expect(outcomes == ["waiting": "sessionExpired", "signed out": "sessionExpired"])
        await signIn()
        await refuse()
        #expect(outcomes["slow"] == "sessionExpired")
        #expect(shop.requestCount == 2)
        #expect(store.state.session?.renewal == .scheduled)
    }

    @Test func `cancelling the caller that began a renewal touches nobody else`() async {
        await call("a", "b")
        await refuse()
        await refuse()
        store.run(.cancel("a"))
        await answerRenewal()
        await answer()
        #expect(outcomes == ["a": "CancellationError()", "b": "done"])
    }

    @Test func `with no refresh token, a refusal ends the session`() async {
        store.dispatch(.logoutTapped)
        store.dispatch(.tokensReceived(Tokens(access: "only")))
        await call("a")
        await refuse()
        #expect(outcomes == ["a": "sessionExpired"])
        #expect(store.state.error == .sessionExpired)
        #expect(!store.state.isLoggedIn)
    }

    @Test func `removing the login from its parent fails the calls that wait`() async {
        let login: Feature<LoginState?, LoginAction?> = loginFeature(
            api: api, authorizer: authorizer
        )
        .scoped(state: \.self, action: { $0 }, embed: { $0 })
        let remover = Feature<LoginState?, LoginAction?>(
            reducer: Reducer { if $1 == nil { $0 = nil } })
        let parent = Store(
            initialState: LoginState(status: .signedIn(.sample)), feature: .combine(login, remover),
            clock: store.clock)
        await call("a")
        await refuse()
        #expect(parent.state?.session?.renewal == .inFlight(failures: 0))
        parent.dispatch(nil)
        await store.clock.settle()
        #expect(outcomes == ["a": "sessionExpired"])
    }

    @Test func `a call does not get the token of a user whom the parent puts in`() async {
        let login: Feature<LoginState, LoginAction?> = loginFeature(
            api: api, authorizer: authorizer
        )
        .scoped(state: \.self, action: { $0 }, embed: { $0 })
        let switcher = Feature<LoginState, LoginAction?>(
            reducer: Reducer { if $1 == nil { $0 = LoginState(status: .signedIn(.renewed)) } })
        let parent = Store(
            initialState: LoginState(status: .signedIn(.sample)),
            feature: .combine(login, switcher), clock: store.clock)
        await call("a")
        await refuse()
        parent.dispatch(nil)
        await store.clock.settle()
        #expect(outcomes == ["a": "sessionExpired"])
    }

    @Test func `a call from another actor runs its request there`() async throws {
        actor Client {
            var tokens: [Secret?] = []

            func load(with authorizer: Authorizer) async throws {
                try await authorizer.withToken { tokens.append($0) }
            }
        }
        let client = Client()
        try await client.load(with: authorizer)
        #expect(await client.tokens == [token])
    }
}
