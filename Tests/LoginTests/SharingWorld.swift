import ReduxTesting

@testable import Login

/// Several logins on one storage and one server, for the search and for the random test.
///
/// Each login is a scope, and so has a store and a session of its own. Ann and Bob have one e-mail.
/// The server rotates refresh tokens, and revoking any token ends all of its user's sign-ins.
@MainActor
final class SharingWorld {
    enum Trouble: Hashable { case locked, full }

    enum Move: Hashable {
        case signIn(Int, user: String)
        case refresh(Int)
        case call(Int)
        case logout(Int)
        /// The parent replaces the login's state with an empty form.
        case reset(Int)
        case storageChanged(Int)
        case trouble(Trouble, lasting: Duration)
    }

    /// An action of one login, or else the parent's reset of it.
    struct Action: Equatable {
        let side: Int
        let login: LoginAction?
    }

    /// All that the server, the storage and the rules remember. A token is `USER/SIGN-IN/GENERATION`.
    struct Memory: Hashable {
        var trouble: Trouble?
        /// The generation of each live sign-in's latest token.
        var live = ["ann/0": 0]
        var signInCount = 0
        var onceStored: Set<String> = ["ann/0"]
        var loggedOut: Set<String> = []
        /// The sign-ins of which one must last. Two of the same instant have no order.
        var latest: Set<String> = ["ann/0"]
        /// The sign-ins that a lost answer, or a revocation that could not know of them, may end.
        var excused: Set<String> = []
        /// The tokens that each login's running call has been lent.
        var calls: [Int: [String]] = [:]
        var broken: Set<String> = []
    }

    let clock: EffectClock
    let hasLock: Bool
    let namesUsers: Bool
    /// Any other profile is answered at once.
    var delaysProfile: (SideRequest) -> Bool = { _ in true }
    var memory = Memory()
    var stored: SavedLogin?
    var latestTime: Duration?
    var lockHolder: Int?
    var lockWaiters: [Gate<Void>] = []
    private(set) var keepers: [SessionKeeper] = []
    private(set) lazy var store = makeStore()

    let shop = Stub<String, Void>("shop", failures: [LoginError.sessionExpired]) { _ in }
    let profile = Stub<SideRequest, Void>("profile") { _ in }
    let renewal = Stub<SideRequest, Void>("renewal", failures: [LoginError.network]) { _ in }
    let revocation = Stub<SideRequest, Void>("logout", failures: [LoginError.network]) { _ in }
    private let authorizers: [Authorizer]

    init(sides: Int, hasLock: Bool, namesUsers: Bool = true, clock: EffectClock) {
        self.clock = clock
        self.hasLock = hasLock
        self.namesUsers = namesUsers
        authorizers = (0..<sides).map { _ in Authorizer() }
        stored = SavedLogin(
            email: "family@example.com",
            session: Session(tokens: tokens("ann/0/0"), issuedAt: clock.now))
        keepers = (0..<sides).map {
            let side = SharingSide(world: self, side: $0)
            return SessionKeeper(api: side, storage: side)
        }
    }

    private func makeStore() -> Store<[LoginState], Action> {
        let logins = keepers.indices.map { side -> Feature<[LoginState], Action> in
            let middleware = loginMiddleware(
                keeper: keepers[side], methods: [:], authorizer: authorizers[side], clock: clock)
            return Feature(reducer: Reducer(returning: loginReducer), middleware: middleware)
                .scoped(
                    state: \.[side], action: { $0.side == side ? $0.login : nil },
                    embed: { Action(side: side, login: $0) })
        }
        let parent = Feature<[LoginState], Action>(
            reducer: Reducer { if $1.login == nil { $0[$1.side] = LoginState() } },
            middleware: [
                .after { [unowned self] _, old, new in
                    let swaps = zip(old, new).filter { $0.isLoggedIn && $1.isLoggedIn }
                    check(.crossing, swaps.allSatisfy { $0.signIn == $1.signIn })
                    return .none
                }
            ])
        return Store(
            initialState: logins.map { _ in LoginState() },
            feature: logins.reduce(parent) { .combine($0, $1) }, clock: clock)
    }

    func tokens(_ text: String) -> Tokens {
        Tokens(
            access: Secret(text), refresh: Secret(text),
            user: namesUsers ? User(id: text.user) : nil)
    }

    /// The moves that would do something now.
    func moves(signingIn users: [[String]], trouble time: Duration) -> [Move] {
        let troubles: [Move] = [.trouble(.locked, lasting: time), .trouble(.full, lasting: time)]
        return (memory.trouble == nil ? troubles : [])
            + store.state.enumerated().flatMap { side, login -> [Move] in
                guard login.isLoggedIn else {
                    return [.storageChanged(side)] + users[side].map { .signIn(side, user: $0) }
                }
                return [.storageChanged(side), .refresh(side), .logout(side), .reset(side)]
                    + (memory.calls[side] == nil ? [.call(side)] : [])
            }
    }

    func make(_ move: Move) {
        switch move {
        case .signIn(let side, let user):
            memory.signInCount += 1
            let signIn = "\(user)/\(memory.signInCount)"
            memory.live[signIn] = 0
            memory.latest = (latestTime == clock.now ? memory.latest : []).union([signIn])
            latestTime = clock.now
            send(.tokensReceived(tokens(signIn + "/0"), email: "family@example.com"), to: side)
        case .refresh(let side):
            send(.refreshTapped, to: side)
        case .storageChanged(let side):
            send(.storageChanged, to: side)
        case .logout(let side), .reset(let side):
            let signIn = store.state[side].signIn ?? ""
            memory.loggedOut.insert(signIn)
            // A logout also ends a sign-in from before it that the storage has yet to hear of.
            if memory.latest.contains(signIn) || !memory.latest.isSubset(of: memory.onceStored) {
                memory.excused.formUnion(memory.latest)
            }
            send(move == .logout(side) ? .logoutTapped : nil, to: side)
        case .call(let side):
            call(from: side)
        case .trouble(let trouble, let time):
            memory.trouble = trouble
            clock.schedule(after: time) { [weak self] in self?.memory.trouble = nil }
        }
    }

    private func send(_ action: LoginAction?, to side: Int) {
        store.dispatch(Action(side: side, login: action))
    }

    private func call(from side: Int) {
        let signIn = store.state[side].signIn
        memory.calls[side] = []
        store.run(
            .run { [self] _ in
                try? await authorizers[side].withToken { secret in
                    let token = secret.reveal()
                    memory.calls[side]?.append(token)
                    check(.crossing, token.signIn == signIn)
                    check(.lending, !isKnownToBeOver(token.signIn))
                    try await shop.call(token)
                }
                memory.calls[side] = nil
            })
    }
}

struct SideRequest: Hashable {
    let side: Int
    let token: String
}

/// One login's way to the server and to the storage.
@MainActor
private struct SharingSide: AuthAPI, LoginStorage {
    private struct Failure: Error {}

    private final class Lock {
        private weak var world: SharingWorld?

        init(_ world: SharingWorld) { self.world = world }

        deinit {
            System.onMainActor { [world] in
                guard let world else { return }
                world.lockHolder = nil
                for gate in exchange(&world.lockWaiters, with: []) { gate.open(with: .success(())) }
            }
        }
    }

    unowned let world: SharingWorld
    let side: Int

    func load() throws -> SavedLogin? {
        if world.memory.trouble == .locked { throw Failure() }
        return world.stored
    }

    func save(_ login: SavedLogin) throws {
        if world.memory.trouble != nil { throw Failure() }
        world.stored = login
        if let signIn = login.session?.signIn { world.memory.onceStored.insert(signIn) }
    }

    func lockRenewal() async throws -> AnyObject? {
        guard world.hasLock else { return nil }
        while world.lockHolder != nil {
            try await world.clock.park { world.lockWaiters.append($0) }
        }
        world.lockHolder = side
        return Lock(world)
    }

    func profile(accessToken: Secret) async throws -> Profile {
        let request = SideRequest(side: side, token: accessToken.reveal())
        if world.delaysProfile(request) { try await world.profile.call(request) }
        return Profile(name: accessToken.reveal().signIn)
    }

    /// As over HTTP, the server acts at once, and a request that is given up loses its answer.
    func refresh(refreshToken: Secret) async throws -> Tokens {
        let world = world
        let token = refreshToken.reveal()
        let latest = world.memory.live[token.signIn]
        let next = latest.flatMap { token == "\(token.signIn)/\($0)" ? $0 + 1 : nil }
        world.memory.live[token.signIn] = next
        let deadline = world.clock.now + .seconds(60)
        do {
            try await world.renewal.call(SideRequest(side: side, token: token))
        } catch {
            if !Task.isCancelled || world.clock.now >= deadline {
                world.memory.excused.insert(token.signIn)
            }
            throw error
        }
        guard let next else { throw LoginError.sessionExpired }
        return world.tokens("\(token.signIn)/\(next)")
    }

    func logout(_ tokens: Tokens) async throws {
        let world = world
        let token = tokens.access.reveal()
        // A logout that waits to be saved ends what the storage holds too.
        let stored = world.keepers[side].record.hasUnsavedEnding ? nil : try? load()
        let inUse = [world.store.state[side].signIn, stored?.session?.signIn]
            .compactMap(\.self).filter { !world.memory.loggedOut.contains($0) }
        world.check(.sparing, !inUse.contains { $0.user == token.user })
        try await world.revocation.call(SideRequest(side: side, token: token))
        guard world.memory.live[token.signIn] != nil else { return }
        for signIn in world.memory.live.keys where signIn.user == token.user {
            world.memory.live[signIn] = nil
            world.memory.excused.insert(signIn)
        }
    }

    func login(email _: String, password _: Secret) throws -> LoginResponse {
        throw LoginError.server
    }

    func verify(code _: Secret, challenge _: Secret) throws -> Tokens {
        throw LoginError.server
    }
}

extension String {
    var user: String { String(prefix(3)) }
    var signIn: String { split(separator: "/").prefix(2).joined(separator: "/") }
}

extension Session {
    var signIn: String { tokens.access.reveal().signIn }
}

extension LoginState {
    var signIn: String? { session?.signIn }
}
