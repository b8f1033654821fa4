import Login
import LoginExploration
import ReduxTesting
import Testing

/// The explorer must find each of these bugs, by a path that no shorter one could replace.
@MainActor
struct PlantedBugTests {
    typealias Step = Explorer<LoginWorld>.Step
    typealias Link = Middleware<LoginState, LoginAction>
    typealias Patch = @Sendable (_ old: LoginState, LoginAction, _ new: inout LoginState) -> Void

    let demo: Step = .move(.fillIn(email: "demo@example.com", password: "correct horse"))

    func answer(_ kind: RequestKind, _ number: Int = 1, _ failure: FakeAuthAPI.Failure? = nil)
        -> Step
    {
        .answer(LoginWorld.Answer(kind: kind, number: number, failure: failure))
    }

    /// Searches with the reducer patched, and with one middleware swapped.
    func expectFind(
        _ rule: String,
        by path: [Step],
        reducer patch: @escaping Patch = { _, _, _ in },
        auth: ((FakeAuthAPI) -> Link)? = nil,
        renewal: ((FakeAuthAPI) -> Link)? = nil,
        checkingOnlyThatRule: Bool = false,
        sourceLocation: SourceLocation = #_sourceLocation
    ) async {
        let reducer = Reducer<LoginState, LoginAction> { state, action in
            let old = state
            state = loginReducer(state: old, action: action)
            patch(old, action, &state)
        }
        let rules = LoginWorld.rules.filter { !checkingOnlyThatRule || $0.name == rule }
        let explorer = Explorer(rules: rules, timeLimit: .seconds(600)) { clock in
            LoginWorld(clock: clock, reducer: reducer) { api, clock in
                [
                    auth?(api) ?? authMiddleware(api: api, clock: clock), throttleMiddleware(),
                    profileMiddleware(api: api, clock: clock),
                    renewal?(api) ?? renewalMiddleware(api: api, clock: clock),
                ]
            }
        }
        let result = await explorer.explore(depth: path.count + 1)
        #expect(result.verdict == .broken(rule: rule, path: path), sourceLocation: sourceLocation)
        #expect(result.depth == path.count - 1, sourceLocation: sourceLocation)
    }

    /// Sends a login when `shouldSend` says, and cancels it on one action at most.
    func naiveAuth(
        _ api: FakeAuthAPI, cancellingOn giveUp: LoginAction? = nil,
        shouldSend: @escaping (_ old: LoginState) -> Bool = \.isSignedOut
    ) -> Link {
        .after { action, old, new in
            if action == giveUp { return .cancel("login") }
            guard action == .loginTapped, new.status == .signingIn, shouldSend(old) else {
                return .none
            }
            let request = Effect<LoginAction>.run { send in
                guard
                    case .signedIn(let tokens) = try await api.login(
                        email: new.email, password: new.password)
                else { throw LoginError.malformed }
                send(.loginSucceeded(Session(tokens: tokens)))
            } catch: {
                .loginFailed($0 as? LoginError ?? .network)
            }
            return giveUp == nil ? request : request.cancellable(id: "login")
        }
    }

    @Test func `the real flow keeps every rule, the same way each time`() async {
        let explorer = Explorer(rules: LoginWorld.rules, timeLimit: .seconds(600)) {
            LoginWorld(clock: $0)
        }
        let result = await explorer.explore(depth: 7)
        #expect(result.verdict == .passed)
        #expect((result.depth, result.isComplete) == (7, false))
        #expect(await explorer.explore(depth: 7) == result)
    }

    @Test func `no guard on a second tap`() async {
        await expectFind(
            "At most one login or code is live", by: [demo, .move(.login), .move(.login)],
            auth: { naiveAuth($0) { _ in true } })
    }

    @Test func `no cancellation on logout`() async {
        await expectFind(
            "Only credentials accepted in the current attempt sign a user in",
            by: [demo, .move(.login), .move(.logout), answer(.login)],
            // The reducer guards for the middleware, so it must believe any success too.
            reducer: { _, action, new in
                if case .loginSucceeded(let session) = action {
                    new = LoginState(email: new.email, status: .signedIn(session))
                }
            },
            auth: { naiveAuth($0, cancellingOn: .cancelTapped) })
    }

    @Test func `a late failure that ends the next attempt`() async {
        await expectFind(
            "Only the answer to the current attempt ends it",
            by: [demo, .move(.login), .move(.cancel), .move(.login), answer(.login, 1, .network)],
            // Logins never succeed here, so that a late success is not found first.
            reducer: { old, action, new in if case .loginSucceeded = action { new = old } },
            auth: { naiveAuth($0) }, checkingOnlyThatRule: true)
    }

    @Test func `a late renewal that lands on the next user`() async {
        await expectFind(
            "The tokens belong to the user's own login",
            by: [
                demo, .move(.login), answer(.login), .move(.refresh), .move(.logout),
                demo, .move(.login), answer(.login, 2), answer(.refresh),
            ],
            reducer: { old, action, new in
                if case .renewalSucceeded(let session) = action, old.isLoggedIn {
                    new.status = .signedIn(session)
                }
            },
            renewal: { api in
                .after { action, old, new in
                    guard action == .refreshTapped, old != new,
                        let token = new.session?.tokens.refresh
                    else { return .none }
                    return .run { send in
                        try await send(
                            .renewalSucceeded(Session(tokens: api.refresh(refreshToken: token))))
                    } catch: { _ in
                        .renewalFailed(.sessionExpired)
                    }
                }
            }, checkingOnlyThatRule: true)
    }

    @Test func `an error that leaves the spinner on`() async {
        await expectFind(
            "Loading has a request pending that ends it",
            by: [demo, .move(.login), answer(.login, 1, .malformed)],
            reducer: { old, action, new in
                if action == .loginFailed(.malformed) { new.status = old.status }
            })
    }

    @Test func `a profile kept across users`() async {
        await expectFind(
            "A profile belongs to the user who is signed in",
            by: [demo, .move(.login), answer(.login), answer(.profile), .move(.logout)],
            reducer: { old, action, new in
                if action == .logoutTapped, old.profile.value != nil { new.profile = old.profile }
            })
    }

    @Test func `a password kept for the second factor`() async {
        await expectFind(
            "No password stays in the state once it is accepted",
            by: [
                .move(.fillIn(email: "otp@example.com", password: "battery staple")), .move(.login),
                answer(.login),
            ],
            reducer: { old, action, new in
                if case .codeRequested = action { new.password = old.password }
            })
    }
}
