import Login
import ReduxTesting
import Testing

/// A search of an app and its extension on one storage.
///
/// Each is a scope, and so has a store and a session owner of its own. They share only the storage
/// and the server. A token is its user's name, then a `+` for each renewal.
@MainActor
struct SharingSearchTests {
    enum Side: Int, CaseIterable { case app, widget }
    enum Move: Hashable {
        case refresh(Side)
        case call(Side)
        case logout(Side)
        case signInAsBob
    }

    enum Action: Equatable {
        case login(Side, LoginAction)
        case move(Move)
    }

    struct State: Equatable {
        var logins = [LoginState(), LoginState()]
        /// Each move is made once, so that the search ends.
        var made: Set<Move> = []
    }

    /// A store that does not see some of what the other does to the storage.
    enum Bug { case missesRenewals, missesLogouts }

    nonisolated static let ending = "A session ends only by a logout or a true refusal"
    nonisolated static let staying = "A logout stays"

    @MainActor final class World: AuthAPI {
        struct Memory: Hashable {
            var liveTokens: Set<String> = ["ann"]
            var users: Set<String> = ["ann"]
            var loggedOut: Set<String> = []
            var refused: Set<String> = []
            var hasCrossedUsers = false
        }

        var memory = Memory()
        var stored: SavedLogin? = SavedLogin(
            email: "ann", session: Session(tokens: Tokens(access: "ann", refresh: "ann")))
        let shop = Stub<String, String>("shop", failures: [LoginError.sessionExpired]) { $0.user }
        let revocation = Stub<String, Void>("logout", failures: [LoginError.network]) { _ in }
        let renewal = Stub<String, Void>(
            "renewal", failures: [LoginError.network, LoginError.sessionExpired]
        ) { _ in }

        func refresh(refreshToken: Secret) async throws -> Tokens {
            let token = refreshToken.reveal()
            do { try await renewal.call(token) } catch LoginError.sessionExpired {
                memory.refused.insert(token.user)
            }
            guard !memory.refused.contains(token.user), memory.liveTokens.remove(token) != nil
            else {
                throw LoginError.sessionExpired
            }
            memory.liveTokens.insert(token + "+")
            return Tokens(access: Secret(token + "+"), refresh: Secret(token + "+"))
        }

        func logout(_ tokens: Tokens) async throws {
            try await revocation.call(tokens.access.reveal())
            memory.liveTokens = memory.liveTokens.filter { $0.user != tokens.access.reveal().user }
        }

        func profile(accessToken _: Secret) -> Profile { Profile() }
        func login(email _: String, password _: Secret) throws -> LoginResponse {
            throw LoginError.server
        }
        func verify(code _: Secret, challenge _: Secret) throws -> Tokens {
            throw LoginError.server
        }
    }

    @MainActor final class Storage: LoginStorage {
        let world: World
        let bug: Bug?
        var lastSeen: SavedLogin?

        init(_ world: World, bug: Bug?) {
            self.world = world
            self.bug = bug
            lastSeen = world.stored
        }

        func load() -> SavedLogin? {
            let isRenewal = world.stored?.session != nil && world.stored?.email == lastSeen?.email
            if bug != (isRenewal ? .missesRenewals : .missesLogouts) { lastSeen = world.stored }
            return lastSeen
        }

        func save(_ login: SavedLogin) {
            world.stored = login
            lastSeen = login
        }
    }

    func feature(in world: World, bug: Bug?) -> Feature<State, Action> {
        let authorizers = [Authorizer(), Authorizer()]
        let logins = Side.allCases.map { side -> Feature<State, Action> in
            loginFeature(
                api: world, storage: Storage(world, bug: bug),
                authorizer: authorizers[side.rawValue]
            ).scoped(
                state: \.logins[side.rawValue],
                action: { if case .login(side, let action) = $0 { action } else { nil } },
                embed: { .login(side, $0) })
        }
        let mover = Middleware<State, Action> { store, action, next in
            guard case .move(let move) = action else { return next(action) }
            if store.state.made.contains(move) { return }
            switch move {
            case .refresh(let side):
                store.dispatch(.login(side, .refreshTapped))
            case .logout(let side):
                guard store.state.logins[side.rawValue].isLoggedIn else { return }
                world.memory.loggedOut.insert(store.state.logins[side.rawValue].email)
                store.dispatch(.login(side, .logoutTapped))
            case .signInAsBob:
                if store.state.logins[0].isLoggedIn { return }
                world.memory.users.insert("bob")
                world.memory.liveTokens.insert("bob")
                store.dispatch(
                    .login(
                        .app, .tokensReceived(Tokens(access: "bob", refresh: "bob"), email: "bob")))
            case .call(let side):
                let user = store.state.logins[side.rawValue].email
                store.run(
                    .run { [weak store] _ in
                        let owner = try? await authorizers[side.rawValue].withToken { token in
                            if token.reveal().user != user { world.memory.hasCrossedUsers = true }
                            return try await world.shop.call(token.reveal())
                        }
                        let login = store?.state.logins[side.rawValue]
                        if let owner, login?.isLoggedIn != true || login?.email != owner {
                            world.memory.hasCrossedUsers = true
                        }
                    })
            }
            next(action)
        }
        let reducer = Reducer<State, Action> {
            if case .move(let move) = $1 { $0.made.insert(move) }
        }
        return .combine(logins[0], logins[1], Feature(reducer: reducer, middleware: [mover]))
    }

    func rules(in world: World) -> [Rule<State>] {
        [
            .always(Self.ending) { state in
                world.memory.users.subtracting(world.memory.loggedOut).subtracting(
                    world.memory.refused
                ).allSatisfy { user in
                    world.stored?.session?.tokens.access.reveal().user == user
                        && state.logins.allSatisfy { $0.email != user || $0.isLoggedIn }
                }
            },
            .always("No two stores await a renewal of one refresh token") { _ in
                let tokens = world.renewal.pending.filter(\.isAwaited).map(\.request)
                return Set(tokens).count == tokens.count
            },
            .always(Self.staying) { _ in
                world.stored?.session.map {
                    !world.memory.loggedOut.contains($0.tokens.access.reveal().user)
                } ?? true
            },
            .always("No token or answer reaches another user") { state in
                !world.memory.hasCrossedUsers
                    && state.logins.allSatisfy {
                        [nil, $0.email].contains($0.session?.tokens.access.reveal().user)
                    }
            },
            .sometimes("A store takes the other's tokens") { state in
                state.logins.allSatisfy { $0.session?.tokens.access == "ann+" }
            },
            .sometimes("The two have different users") {
                Set($0.logins.filter(\.isLoggedIn).map(\.email)).count == 2
            },
        ]
    }

    func explore(faults: Int, bug: Bug? = nil, only rule: String? = nil) async -> Exploration<
        Explorer<StubbedApp<State, Action>>.Step
    > {
        await Explorer(timeLimit: .seconds(600)) { clock in
            let world = World()
            let moves: [Move] = [
                .refresh(.app), .refresh(.widget), .call(.app), .logout(.app), .logout(.widget),
                .signInAsBob,
            ]
            return StubbedApp(
                Store(initialState: State(), feature: feature(in: world, bug: bug), clock: clock),
                stubs: world.shop, world.renewal, world.revocation, moves: moves.map(Action.move),
                rules: rules(in: world).filter { rule == nil || $0.name == rule },
                // The id of a sign-in is random, and decides nothing that its user does not.
                memory: {
                    let stored = world.stored
                    return [
                        world.memory, stored?.email, stored?.session,
                        stored?.leasedUntil.map { $0 - clock.now },
                    ]
                        as [AnyHashable?]
                })
        }.explore(faults: faults)
    }

    @Test(arguments: [
        (Bug.missesRenewals, ending), (.missesLogouts, staying), (.missesLogouts, ending),
    ])
    func `a planted bug is found`(bug: Bug, rule: String) async {
        let verdict = await explore(faults: 0, bug: bug, only: rule).verdict
        let broken = if case .broken(let rule, _) = verdict { rule } else { "\(verdict)" }
        #expect(broken == rule)
    }
}

@MainActor
struct SharingSlowTests {
    @Test func `every rule holds on every path with one fault`() async {
        let result = await SharingSearchTests().explore(faults: 1)
        #expect(result.verdict == .passed, "\(result)")
        #expect(result.isComplete)
    }
}

extension String {
    fileprivate var user: String { filter { $0 != "+" } }
}
