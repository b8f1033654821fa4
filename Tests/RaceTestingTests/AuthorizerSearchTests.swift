import Login
import RaceTesting
import ReduxTesting
import Testing

/// The authorizer's rules under both searches. Each planted bug is one that a helper written by
/// hand tends to have, and both searches must catch it.
@MainActor
struct AuthorizerSearchTests {
    enum Bug: CaseIterable {
        case retriesForNextUser, renewsForEachRefusal

        var brokenRule: String {
            switch self {
            case .retriesForNextUser: "A call keeps to its own sign-in"
            case .renewsForEachRefusal: "Only a refusal of the current token causes a renewal"
            }
        }
    }

    /// A token is its sign-in's number, then a `+` for each renewal.
    struct Backend: AuthAPI {
        let waitForRenewal: @Sendable (Secret) async throws -> Void

        func refresh(refreshToken: Secret) async throws -> Tokens {
            try await waitForRenewal(refreshToken)
            let token = Secret(refreshToken.reveal() + "+")
            return Tokens(access: token, refresh: token)
        }

        func login(email _: String, password _: Secret) throws -> LoginResponse {
            throw LoginError.server
        }

        func verify(code _: Secret, challenge _: Secret) throws -> Tokens {
            throw LoginError.server
        }

        func profile(accessToken _: Secret) -> Profile { Profile() }
        func logout(_: Tokens) {}
    }

    /// An app that makes calls, and notes each rule that they break.
    @MainActor final class App {
        let authorizer = Authorizer()
        let bug: Bug?
        weak var store: Store<LoginState, LoginAction>?
        var broken: Set<String> = []
        var refused: Set<Secret> = []
        var retryCount = 0
        var openCallCount = 0

        init(bug: Bug?) {
            self.bug = bug
        }

        var token: Secret? { store?.state.session?.tokens.access }

        func feature(waitForRenewal: @escaping @Sendable (Secret) async throws -> Void) -> Feature<
            LoginState, LoginAction
        > {
            let watcher = Middleware<LoginState, LoginAction>.after { [self] _, old, new in
                if old.session?.renewal == .scheduled,
                    new.session?.renewal == .inFlight(failures: 0),
                    let token, !refused.contains(token)
                {
                    broken.insert(Bug.renewsForEachRefusal.brokenRule)
                }
                return .none
            }
            return .combine(
                loginFeature(api: Backend(waitForRenewal: waitForRenewal), authorizer: authorizer),
                Feature(reducer: Reducer { _, _ in }, middleware: [watcher]))
        }

        func call(_ send: (Secret) async throws -> Void) async {
            let signIn = token?.reveal().first
            var runCount = 0
            func request(_ token: Secret) async throws {
                runCount += 1
                if runCount == 2 { retryCount += 1 }
                if runCount > 2 { broken.insert("A request runs twice at most") }
                if token.reveal().first != signIn {
                    broken.insert(Bug.retriesForNextUser.brokenRule)
                }
                do {
                    try await send(token)
                } catch LoginError.sessionExpired {
                    refused.insert(token)
                    throw LoginError.sessionExpired
                }
            }
            openCallCount += 1
            defer { openCallCount -= 1 }
            do {
                try await authorizer.withToken { token in
                    do { try await request(token) } catch  where bug == .renewsForEachRefusal {
                        store?.dispatch(.refreshTapped)
                        throw error
                    }
                }
            } catch LoginError.sessionExpired where bug == .retriesForNextUser && runCount == 1 {
                if let token { try? await request(token) }
            } catch {}
        }
    }

    static func signIn(_ number: Int) -> LoginAction {
        .tokensReceived(Tokens(access: Secret("\(number)"), refresh: Secret("\(number)")))
    }

    /// Two calls, then a logout and a second sign-in, in every order with the answers.
    func explore(bug: Bug?) async -> Exploration<Explorer<StubbedApp<LoginState, LoginAction>>.Step>
    {
        await Explorer(timeLimit: .seconds(600)) { clock in
            let app = App(bug: bug)
            let shop = Stub<Secret, Void>("shop", failures: [LoginError.sessionExpired]) { _ in }
            let renewal = Stub<Secret, Void>("renewal", failures: [LoginError.sessionExpired]) {
                _ in
            }
            let calls = Middleware<LoginState, LoginAction>.onStart { _ in
                .merge(
                    .run { _ in await app.call(shop.call) }, .run { _ in await app.call(shop.call) }
                )
            }
            let store = Store(
                initialState: LoginState(
                    status: .signedIn(
                        Session(tokens: Tokens(access: "1", refresh: "1"), issuedAt: .zero))),
                feature: .combine(
                    app.feature(waitForRenewal: renewal.call),
                    Feature(reducer: Reducer { _, _ in }, middleware: [calls])),
                clock: clock)
            app.store = store
            let names = Bug.allCases.map(\.brokenRule) + ["A request runs twice at most"]
            return StubbedApp(
                store, stubs: shop, renewal, moves: [.logoutTapped, Self.signIn(2)],
                rules: names.map { name in .always(name) { _ in !app.broken.contains(name) } } + [
                    .always("A call that is open waits for the shop or for its own renewal") {
                        state in
                        app.openCallCount == shop.pending.count
                            || state.session?.renewal.isInFlight == true
                    },
                    .sometimes("Both calls are retried") { _ in app.retryCount == 2 },
                ],
                memory: { [app.refused, app.retryCount] as [AnyHashable] })
        }.explore(depth: 4)
    }

    func findRace(bug: Bug?) async -> RaceReport {
        await RaceTesting.findRace(RaceOptions(schedules: 1000)) {
            let app = App(bug: bug)
            let store = Store(
                initialState: LoginState(),
                feature: app.feature { _ in if choose(false, true) { throw LoginError.network } })
            app.store = store
            store.dispatch(Self.signIn(1))
            let calls = (1...3).map { _ in
                Task {
                    await app.call { token in
                        try await Task.sleep(for: .seconds(choose(0, 1)))
                        if !token.reveal().hasSuffix("+") { throw LoginError.sessionExpired }
                    }
                }
            }
            Task.detached { calls[0].cancel() }
            try await Task.sleep(for: .seconds(choose(0, 2)))
            store.dispatch(.logoutTapped)
            store.dispatch(Self.signIn(2))
            // A call that is never woken would be reported as a deadlock here.
            for call in calls { await call.value }
            try require(app.broken.isEmpty, app.broken.sorted().joined(separator: "; "))
        }
    }

    @Test func `the explorer finds that every rule holds`() async {
        let result = await explore(bug: nil)
        #expect(result.verdict == .passed, "\(result)")
    }

    @Test(arguments: Bug.allCases)
    func `the explorer catches a planted bug`(bug: Bug) async {
        let verdict = await explore(bug: bug).verdict
        let broken = if case .broken(let rule, _) = verdict { rule } else { "\(verdict)" }
        #expect(broken == bug.brokenRule)
    }

    @Test(.needsRaceTesting) func `no schedule breaks a rule`() async {
        #expect(await findRace(bug: nil).failure?.description == nil)
    }

    @Test(.needsRaceTesting, arguments: Bug.allCases)
    func `some schedule shows a planted bug`(bug: Bug) async throws {
        let failure = try #require(await findRace(bug: bug).failure)
        #expect(failure.reason.contains(bug.brokenRule))
    }
}
