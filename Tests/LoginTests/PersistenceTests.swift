import Login
import Testing

@MainActor
struct PersistenceTests {
    final class Memory: LoginStorage {
        struct Locked: Error {}

        /// Each login that was saved, without what only the flow knows of it.
        var saves: [SavedLogin] = [] {
            didSet { whole = saves.last }
        }
        var error: (any Error)?
        private(set) var loadCount = 0
        private var whole: SavedLogin?

        func load() throws -> SavedLogin? {
            loadCount += 1
            if let error { throw error }
            return whole
        }

        func save(_ login: SavedLogin) throws {
            if let error { throw error }
            let plain = SavedLogin(email: login.email, session: login.session)
            if plain != saves.last { saves.append(plain) }
            whole = try SavedLogin(decoding: login.encoded())
        }
    }

    final class Bytes: LoginStorage {
        var contents: [UInt8]

        init(_ contents: [UInt8]) { self.contents = contents }

        func load() throws -> SavedLogin? { try SavedLogin(decoding: contents) }
        func save(_ login: SavedLogin) throws { contents = try login.encoded() }
    }

    let storage = Memory()
    let clock = EffectClock.virtual()
    let signedIn = SavedLogin(email: "a@b", session: .sample)
    let signedOut = SavedLogin(email: "a@b", session: nil)

    /// A store whose server never answers, after `actions`.
    private func store(
        _ state: LoginState = .filledIn, after actions: LoginAction...,
        onFailure: @escaping @MainActor (any Error) -> Void = { _ in }
    ) -> Store<LoginState, LoginAction> {
        let api = FakeAuthAPI()
        RequestKind.allCases.forEach(api.hold)
        let feature = loginFeature(api: api, storage: storage, onStorageFailure: onFailure)
        let store = Store(initialState: state, feature: feature, clock: clock)
        actions.forEach(store.dispatch)
        return store
    }

    @Test func `it saves when the tokens change, and at no other time`() {
        _ = store(
            after: .loginTapped, .loginSucceeded(.sample), .refreshTapped, .renewalFailed(.network),
            .renewalDue, .renewalSucceeded(.renewed), .logoutTapped, .emailChanged("c@d"))
        #expect(
            storage.saves == [.sample, .renewed, nil].map { SavedLogin(email: "a@b", session: $0) })
    }

    @Test func `what the storage holds is not written back, and expiry removes the tokens`() {
        storage.saves = [signedIn]
        _ = store(after: .sessionRestored(signedIn), .renewalDue, .renewalFailed(.sessionExpired))
        #expect(storage.saves == [signedIn, signedOut])
    }

    @Test func `what the storage gave is not written over another program's newer save`() {
        let newer = SavedLogin(email: "a@b", session: .renewed)
        storage.saves = [signedIn]
        let otherProgram = Middleware<LoginState, LoginAction>.before { [storage] action, _ in
            if case .sessionRestored = action { storage.saves.append(newer) }
            return .none
        }
        let feature = Feature.combine(
            Feature(reducer: Reducer { _, _ in }, middleware: [otherProgram]),
            loginFeature(api: FakeAuthAPI(), storage: storage))
        _ = Store(initialState: LoginState(), feature: feature, clock: clock)
        #expect(storage.saves == [signedIn, newer])
    }

    @Test func `a session that the app hands in is saved`() {
        _ = store(after: .sessionRestored(signedIn))
        _ = store(LoginState(email: "c@d", status: .signedIn(.renewed)))
        #expect(storage.saves == [signedIn, SavedLogin(email: "c@d", session: .renewed)])
    }

    @Test func `a save that fails is reported once, and tried again with back-off`() async {
        var failureCount = 0
        let store = store(after: .loginTapped) { _ in failureCount += 1 }
        storage.error = Memory.Locked()
        store.dispatch(.loginSucceeded(.sample))
        await clock.advance(by: .seconds(100))
        let tries = storage.loadCount
        await clock.advance(by: .seconds(600))
        #expect(storage.loadCount == tries + 600 / 30)
        storage.error = nil
        #expect(storage.saves.isEmpty)
        await store.clock.advance(by: .seconds(30))
        #expect(storage.saves == [signedIn])
        #expect(failureCount == 1)
    }

    @Test(arguments: [true, false])
    func `an old save never overtakes a newer one`(isLockedAtLogout: Bool) async {
        storage.error = Memory.Locked()
        let store = store(after: .loginTapped, .loginSucceeded(.sample))
        if !isLockedAtLogout { storage.error = nil }
        store.dispatch(.logoutTapped)
        storage.error = nil
        await store.clock.advance(by: .seconds(1000))
        #expect(storage.saves == [signedOut])
    }

    @Test func `a login that its own logout removes still clears a storage that was locked`() async
    {
        storage.saves = [signedIn]
        let login: Feature<LoginState?, LoginAction> =
            loginFeature(api: FakeAuthAPI(), storage: storage) { _ in }
            .scoped(state: \.self, action: { $0 }, embed: { $0 })
        let remover = Feature<LoginState?, LoginAction>(
            reducer: Reducer { if $1 == .logoutTapped { $0 = nil } })
        let store = Store(
            initialState: LoginState(), feature: .combine(login, remover), clock: clock)
        storage.error = Memory.Locked()
        store.dispatch(.logoutTapped)
        storage.error = nil
        await store.clock.advance(by: .seconds(5))
        #expect(storage.saves == [signedIn, signedOut])
    }

    @Test(arguments: [true, false])
    func `a storage that was locked at launch is read again, until the form is touched`(
        isTouched: Bool
    ) async {
        var failureCount = 0
        storage.saves = [signedIn]
        storage.error = Memory.Locked()
        let api = FakeAuthAPI()
        api.hold(.profile)
        let store = Store(
            initialState: LoginState(),
            feature: loginFeature(api: api, storage: storage) { _ in failureCount += 1 },
            clock: clock)
        await clock.advance(by: .seconds(600))
        #expect(store.state.isAwaitingStorage)
        if isTouched { [.emailChanged("a"), .emailChanged("")].forEach(store.dispatch) }
        storage.error = nil
        await clock.advance(by: .seconds(30))
        #expect(store.state.isLoggedIn == !isTouched)
        #expect(!store.state.isAwaitingStorage)
        #expect(failureCount == 1)
        #expect(storage.saves == [signedIn])
    }

    @Test func `a storage that turns out to be empty is no longer awaited`() async {
        storage.error = Memory.Locked()
        let store = store(LoginState(email: "a@b"))
        #expect(store.state.isAwaitingStorage)
        storage.error = nil
        store.dispatch(.storageChanged)
        #expect(store.state == LoginState(email: "a@b"))
    }

    @Test(arguments: [("{", true), (#"{"version":2}"#, false)])
    func `bytes that cannot be decoded show the form, and only damaged ones are replaced`(
        text: String, isReplaced: Bool
    ) async {
        let bytes = Bytes(Array(text.utf8))
        var failureCount = 0
        let api = FakeAuthAPI()
        let store = Store(
            initialState: .demo,
            feature: loginFeature(api: api, storage: bytes) { _ in failureCount += 1 }, clock: clock
        )
        #expect(!store.state.isAwaitingStorage)
        store.dispatch(.loginTapped)
        await clock.advance(by: .seconds(10))
        bytes.contents = Array(text.utf8)
        store.dispatch(.storageChanged)
        await clock.advance(by: .seconds(600))
        #expect(store.state.isLoggedIn)
        #expect((bytes.contents != Array(text.utf8)) == isReplaced)
        #expect(failureCount == 2)
    }

    @Test(arguments: [Int.max, Int.min])
    func `a life beyond any clock is saved, and opens again`(seconds: Int) throws {
        let tokens = Tokens(access: "a", lifetime: .seconds(seconds))
        let login = SavedLogin(email: "", session: Session(tokens: tokens, issuedAt: .seconds(1)))
        #expect(try SavedLogin(decoding: login.encoded()) == login)
        let undated = SavedLogin(
            email: "", session: Session(tokens: tokens, issuedAt: .seconds(seconds)))
        #expect(try SavedLogin(decoding: undated.encoded()).session?.tokens.access == "a")
    }

    @Test(arguments: [
        nil,
        Session(
            tokens: Tokens(
                access: "a", user: User(id: "1", claims: "{ }"), idToken: "i", scope: "s"),
            issuedAt: .zero),
        Session(tokens: Tokens(access: "é\""), issuedAt: .zero),
        Session(tokens: Session.sample.tokens, issuedAt: .milliseconds(1_700_000_000_123)),
    ])
    func `a login comes back from its bytes`(session: Session?) throws {
        let login = SavedLogin(email: "a@b", session: session)
        #expect(try SavedLogin(decoding: login.encoded()) == login)
    }

    @Test func `version 1 of the bytes opens, and a newer one is named as the cause`() throws {
        let text =
            #"{"version":1,"email":"a@b","accessToken":"a1","refreshToken":"r1","issuedAt":0,"expiresAt":1000}"#
        #expect(try SavedLogin(decoding: text.utf8) == signedIn)
        let error = try #require(throws: (any Error).self) {
            try SavedLogin(decoding: text.replacing(":1,", with: ":2,").utf8)
        }
        #expect("\(error)" == "format version 2 is newer than this program reads (1)")
    }
}
