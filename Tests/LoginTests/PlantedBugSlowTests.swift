import Login
import LoginTesting
import ReduxTesting
import Testing

/// The explorer must find each of these bugs, by a path that no shorter one could replace.
@MainActor
struct PlantedBugSlowTests {
    typealias Step = Explorer<LoginWorld>.Step
    typealias Link = Middleware<LoginState, LoginAction>
    typealias Patch = @Sendable (_ old: LoginState, LoginAction, _ new: inout LoginState) -> Void

    var demo: Step { move(.fillIn(email: "demo@example.com", password: "correct horse")) }
    var restored: Step { move(.restore(age: .zero)) }

    func move(_ step: LoginStep) -> Step { .move(.init(.login(step))) }

    func answer(_ kind: RequestKind, _ number: Int = 1, _ failure: FakeAuthAPI.Failure? = nil)
        -> Step
    {
        .answer(.init(.login(.answer(kind, number: number, failure: failure))))
    }

    /// Searches with the reducer patched, and with one middleware swapped.
    func expectFind(
        _ rule: String,
        by path: [Step],
        reducer patch: @escaping Patch = { _, _, _ in },
        auth: ((FakeAuthAPI) -> Link)? = nil,
        renewal: ((FakeAuthAPI) -> Link)? = nil,
        profile: ((FakeAuthAPI) -> Link)? = nil,
        throttle: Link? = nil,
        checkingOnlyThatRule: Bool = false,
        sourceLocation: SourceLocation = #_sourceLocation
    ) async {
        let reducer = Reducer<LoginState, LoginAction> { state, action in
            let old = state
            state = loginReducer(state: old, action: action)
            patch(old, action, &state)
        }
        let rules = LoginWorld.rules.filter { !checkingOnlyThatRule || $0.name == rule }
        var options = SearchOptions()
        options.restoresSessions = path.first == restored
        let explorer = Explorer(rules: rules, timeLimit: .seconds(600)) { [options] clock in
            LoginWorld(clock: clock, options: options) { api in
                let keeper = SessionKeeper(api: api)
                return Feature(
                    reducer: reducer,
                    middleware: [
                        auth?(api) ?? authMiddleware(api: api, clock: clock, keeper: keeper),
                        profile?(api) ?? profileMiddleware(api: api, clock: clock),
                    ] + (throttle.map { [$0] } ?? throttleMiddleware())
                        + (renewal.map { [$0(api)] }
                            ?? sessionMiddleware(keeper: keeper)))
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
                send(.loginSucceeded(Session(tokens: tokens, issuedAt: .zero)))
            } catch: {
                .loginFailed($0 as? LoginError ?? .network)
            }
            return giveUp == nil ? request : request.cancellable(id: "login")
        }
    }

    @Test func `no guard on a second tap`() async {
        await expectFind(
            "At most one login or code is live", by: [demo, move(.login), move(.login)],
            auth: { naiveAuth($0) { _ in true } })
    }

    @Test func `no cancellation on logout`() async {
        await expectFind(
            "Only credentials accepted in the current attempt sign a user in",
            by: [demo, move(.login), move(.logout), answer(.login)],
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
            by: [demo, move(.login), move(.cancel), move(.login), answer(.login, 1, .network)],
            // Logins never succeed here, so that a late success is not found first.
            reducer: { old, action, new in if case .loginSucceeded = action { new = old } },
            auth: { naiveAuth($0) }, checkingOnlyThatRule: true)
    }

    @Test func `a late renewal that lands on the next user`() async {
        await expectFind(
            "The tokens belong to the user's own login",
            by: [
                restored, move(.refresh), move(.logout),
                demo, move(.login), answer(.login), answer(.refresh),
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
                            .renewalSucceeded(
                                Session(tokens: api.refresh(refreshToken: token), issuedAt: .zero)))
                    } catch: { _ in
                        .renewalFailed(.sessionExpired)
                    }
                }
            }, checkingOnlyThatRule: true)
    }

    @Test func `an error that leaves the spinner on`() async {
        await expectFind(
            "Loading has a request pending that ends it",
            by: [demo, move(.login), answer(.login, 1, .malformed)],
            reducer: { old, action, new in
                if action == .loginFailed(.malformed) { new.status = old.status }
            })
    }

    @Test func `a profile kept across users`() async {
        await expectFind(
            "A profile belongs to the user who is signed in",
            by: [demo, move(.login), answer(.login), answer(.profile), move(.logout)],
            reducer: { old, action, new in
                if action == .logoutTapped, old.profile.value != nil { new.profile = old.profile }
            })
    }

    @Test func `a password kept for the second factor`() async {
        await expectFind(
            "No password stays in the state once it is accepted",
            by: [
                move(.fillIn(email: "otp@example.com", password: "battery staple")), move(.login),
                answer(.login),
            ],
            reducer: { old, action, new in
                if case .codeRequested = action { new.password = old.password }
            })
    }

    @Test func `a renewal for every tap`() async {
        await expectFind(
            "At most one renewal is live", by: [restored, move(.refresh), move(.refresh)],
            renewal: { api in
                .after { action, _, new in
                    guard action == .refreshTapped, let token = new.session?.tokens.refresh else {
                        return .none
                    }
                    return .run { _ in _ = try? await api.refresh(refreshToken: token) }
                }
            }, checkingOnlyThatRule: true)
    }

    @Test func `a profile request for every tap`() async {
        await expectFind(
            "At most one profile request is live", by: [restored, move(.profile), move(.profile)],
            profile: { api in
                .after { action, _, new in
                    guard action == .profile(.requested), let token = new.session?.tokens.access
                    else { return .none }
                    return .run { _ in _ = try? await api.profile(accessToken: token) }
                }
            })
    }

    @Test func `a profile that spins after its request has failed`() async {
        await expectFind(
            "A loading profile has a request pending that ends it",
            by: [restored, answer(.profile, 1, .server)],
            reducer: { old, action, new in if action == .profile(.failed(.server)) { new = old } })
    }

    @Test func `a throttle with some other timer`() async {
        await expectFind(
            "A throttle or a session has a timer that acts on it",
            by: [demo, move(.login), answer(.login, 1, .throttled)],
            throttle: .after { action, _, new in
                guard case .loginFailed = action, let delay = new.throttleDelay else {
                    return .none
                }
                return .send(.renewalDue, after: delay)
            })
    }

    @Test func `a session with no timer but its profile's time-out`() async {
        await expectFind(
            "A throttle or a session has a timer that acts on it", by: [restored],
            renewal: { _ in .after { _, _, _ in .none } })
    }

    @Test func `a logout that tells no server`() async {
        await expectFind(
            "A logout revokes its tokens, and any that a renewal then brings",
            by: [restored, move(.logout)], renewal: { _ in .after { _, _, _ in .none } },
            checkingOnlyThatRule: true)
    }

    @Test func `a renewal that logout cancels, and whose tokens live on`() async {
        await expectFind(
            "A logout revokes its tokens, and any that a renewal then brings",
            by: [restored, move(.refresh), move(.logout), answer(.refresh)],
            renewal: { api in
                .after { action, old, new in
                    guard let token = new.session?.tokens.refresh else {
                        guard let tokens = old.session?.tokens else { return .none }
                        return .run { _ in try? await api.logout(tokens) }.cancellable(
                            id: "renewal")
                    }
                    guard action == .refreshTapped, old != new else { return .none }
                    return .run { _ in _ = try? await api.refresh(refreshToken: token) }
                        .cancellable(id: "renewal")
                }
            }, checkingOnlyThatRule: true)
    }
}
