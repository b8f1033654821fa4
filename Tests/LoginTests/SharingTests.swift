import Testing

@testable import Login

/// An app and its extension, on a storage that has only `load` and `save`.
@MainActor
final class SharingTests {
    typealias LoginStore = Store<LoginState, LoginAction>

    /// A storage that changes what it is given.
    struct Filter: LoginStorage {
        let storage: PersistenceTests.Memory
        let onSave: @MainActor (SavedLogin) -> SavedLogin

        func load() throws -> SavedLogin? { try storage.load() }
        func save(_ login: SavedLogin) throws { try storage.save(onSave(login)) }
    }

    let api = FakeAuthAPI()
    let storage = PersistenceTests.Memory()
    let clock = EffectClock.virtual()
    var stored: Tokens? { storage.saves.last?.session?.tokens }

    func launch(_ state: LoginState = LoginState(), on other: (any LoginStorage)? = nil)
        -> LoginStore
    {
        Store(
            initialState: state,
            feature: loginFeature(api: api, storage: other ?? storage) { _ in }, clock: clock)
    }

    func signIn(on other: (any LoginStorage)? = nil) async -> LoginStore {
        let store = launch(.demo, on: other)
        await tap(.loginTapped, in: store)
        return store
    }

    func tap(_ actions: LoginAction..., in store: LoginStore) async {
        actions.forEach(store.dispatch)
        await clock.advance(by: .seconds(2))
    }

    /// Tokens that the fake accepts.
    func tokens(for email: String) -> Tokens {
        api.addAccount(email: email, password: "p")
        return api.server.ledger.grant(to: email, now: clock.now)
    }

    @Test func `both stay signed in for hours, on one renewal each time`() async {
        let app = await signIn()
        let widget = launch()
        await clock.advance(by: .seconds(3 * 3600))
        #expect(app.state.session?.tokens == stored)
        #expect(widget.state.session?.tokens == stored)
        #expect(api.requestCounts[.refresh] == 3)
    }

    @Test func `a storage that keeps only the public properties serves one store`() async {
        let app = await signIn(
            on: Filter(
                storage: storage, onSave: { SavedLogin(email: $0.email, session: $0.session) }))
        await clock.advance(by: .seconds(3 * 3600))
        #expect(app.state.session?.tokens == stored)
        #expect(api.requestCounts[.refresh] == 3)
    }

    @Test func `a renewal that is saved late keeps another store from spending its token`() async {
        let app = await signIn()
        let widget = launch()
        app.dispatch(.refreshTapped)
        await clock.advance(by: .milliseconds(200))
        storage.error = PersistenceTests.Memory.Locked()
        await clock.advance(by: .seconds(100))
        storage.error = nil
        widget.dispatch(.refreshTapped)
        await clock.advance(by: .seconds(60))
        #expect(api.requestCounts[.refresh] == 1)
        #expect(app.state.session?.tokens == stored)
        #expect(widget.state.session?.tokens == stored)
    }

    @Test func `the lease of a process that died runs out`() async throws {
        let app = await signIn()
        var leased = try #require(try storage.load())
        leased.lease = Lease(holder: "dead", until: clock.now + .seconds(3600))
        try storage.save(leased)
        app.dispatch(.refreshTapped)
        await clock.advance(by: .seconds(12))
        #expect(api.requestCounts[.refresh] == 0)
        await clock.advance(by: .seconds(2))
        #expect(api.requestCounts[.refresh] == 1)
    }

    @Test(arguments: ["", "next@example.com"])
    func `a store never takes, or erases, the next user's session`(email: String) async throws {
        let app = launch()
        await tap(.tokensReceived(tokens(for: "first@example.com")), in: app)
        let renewing = launch()
        let leaving = launch()
        let next = tokens(for: "next@example.com")
        await tap(.logoutTapped, .tokensReceived(next, email: email), in: app)
        await tap(.refreshTapped, in: renewing)
        await tap(.logoutTapped, in: leaving)
        #expect(renewing.state.error == .sessionExpired)
        #expect(stored == next)
    }

    @Test func `a sign-in with no e-mail is shared too`() async throws {
        let app = launch()
        await tap(.tokensReceived(tokens(for: "a@b")), in: app)
        let widget = launch()
        await tap(.refreshTapped, in: widget)
        await tap(.refreshTapped, in: app)
        #expect(stored != nil)
        #expect(app.state.session?.tokens == stored)
    }

    @Test func `a renewal that a logout elsewhere overtakes saves nothing, and is revoked`() async {
        let app = await signIn()
        let widget = launch()
        api.hold(.logout)
        widget.dispatch(.refreshTapped)
        await clock.advance(by: .milliseconds(200))
        await tap(.logoutTapped, in: app)
        #expect(stored == nil)
        #expect(widget.state.error == .sessionExpired)
        #expect(api.requestCounts[.logout] == 2)
    }

    @Test func `a logout counts before the storage could be read`() async {
        _ = await signIn()
        storage.error = PersistenceTests.Memory.Locked()
        let app = launch()
        await tap(.logoutTapped, in: app)
        storage.error = nil
        await clock.advance(by: .seconds(60))
        #expect(!app.state.isLoggedIn)
        #expect(stored == nil)
        #expect(api.requestCounts[.logout] == 1)
    }

    @Test func `that logout spares whoever signs in after it`() async {
        storage.error = PersistenceTests.Memory.Locked()
        let app = launch()
        await tap(.logoutTapped, .emailChanged("a"), in: app)
        storage.error = nil
        let next = await signIn()
        await clock.advance(by: .seconds(60))
        #expect(stored != nil)
        #expect(next.state.session?.tokens == stored)
    }

    @Test func `a logout counts even if it makes the login another child`() async {
        _ = await signIn()
        let login: Feature<LoginState, LoginAction> = loginFeature(api: api, storage: storage)
            .scoped(state: \.self, id: \.isLoggedIn, action: { $0 }, embed: { $0 })
        let app = Store(initialState: LoginState(), feature: login, clock: clock)
        #expect(app.state.isLoggedIn)
        await tap(.logoutTapped, in: app)
        #expect(!app.state.isLoggedIn)
        #expect(stored == nil)
    }

    @Test func `a sign-in whose save is late replaces the last user, even if that one has renewed`()
        async
    {
        let widget = await signIn()
        storage.error = PersistenceTests.Memory.Locked()
        let app = launch()
        let next = tokens(for: "next@example.com")
        await tap(.tokensReceived(next, email: "next@example.com"), in: app)
        storage.error = nil
        await tap(.refreshTapped, in: widget)
        await clock.advance(by: .seconds(5))
        #expect(stored == next)
    }

    @Test func `a session that an earlier release stored with no e-mail is shared`() async {
        storage.saves = [
            SavedLogin(email: "", session: Session(tokens: tokens(for: "a@b"), issuedAt: .zero))
        ]
        let app = launch()
        let widget = launch()
        await tap(.refreshTapped, in: widget)
        await tap(.refreshTapped, in: app)
        #expect(stored != nil)
        #expect(app.state.session?.tokens == stored)
    }

    @Test(arguments: [-3600, -2, 0, 30, 3600])
    func `a lease holds between clocks that differ`(offset: Int) async {
        let app = await signIn()
        let other = EffectClock.virtual(startingAt: clock.now + .seconds(offset))
        api.hold(.profile)
        api.hold(.refresh)
        let widget = Store(
            initialState: LoginState(), feature: loginFeature(api: api, storage: storage),
            clock: other)
        await tap(.refreshTapped, in: app)
        widget.dispatch(.refreshTapped)
        for _ in 0..<50 {
            await clock.advance(by: .seconds(1))
            await other.advance(by: .seconds(1))
        }
        #expect(api.requestCounts[.refresh] == 1)
        widget.cancelEffects()
    }

    @Test(arguments: [16, 59])
    func `a renewal that is answered after its time-out keeps the session`(seconds: Int) async {
        let app = await signIn()
        let first = stored
        api.latency = .seconds(seconds)
        app.dispatch(.refreshTapped)
        await clock.advance(by: .seconds(15.5))
        #expect(app.state.session?.renewal == .backingOff(failures: 1, error: .timeout))
        await clock.advance(by: .seconds(60))
        #expect(api.requestCounts[.refresh] == 1)
        #expect(stored != first)
        #expect(app.state.session?.tokens == stored)
    }

    @Test func `a change of the storage is taken up with no request, by way of the form`() async {
        let app = await signIn()
        let widget = launch()
        let next = tokens(for: "next@example.com")
        await tap(.logoutTapped, .tokensReceived(next, email: "demo@example.com"), in: app)
        var users: [String?] = []
        let subscription = widget.subscribe {
            if users.last != .some($0.session?.tokens.user?.id) {
                users.append($0.session?.tokens.user?.id)
            }
        }
        await tap(.storageChanged, in: widget)
        #expect(users == ["user:demo@example.com", nil, "user:next@example.com"])
        #expect(api.requestCounts[.refresh] == 0)
        withExtendedLifetime(subscription) {}
    }

    @Test func `tokens that are received while signed in are revoked when that is safe`()
        async throws
    {
        let app = await signIn()
        await tap(.tokensReceived(tokens(for: "next@example.com")), in: app)
        #expect(api.requestCounts[.logout] == 1)
        try await tap(.tokensReceived(api.tokens(for: "demo@example.com")), in: app)
        #expect(api.requestCounts[.logout] == 1)
        await tap(.logoutTapped, in: app)
        #expect(api.requestCounts[.logout] == 3)
    }

    @Test func `no stored token is spent while the storage fails`() async {
        let app = await signIn()
        storage.error = PersistenceTests.Memory.Locked()
        await tap(.refreshTapped, in: app)
        #expect(api.requestCounts[.refresh] == 0)
        storage.error = nil
        await clock.advance(by: .seconds(5))
        #expect(api.requestCounts[.refresh] == 1)
        #expect(app.state.session?.tokens == stored)
    }

    @Test func `a storage that does not remember the user ends no session`() async {
        let app = await signIn(
            on: Filter(storage: storage, onSave: { SavedLogin(email: $0.email, session: nil) }))
        await clock.advance(by: .seconds(3 * 3600))
        #expect(app.state.isLoggedIn)
    }

    @Test func `freeing a store is no logout, even in the middle of a renewal`() async {
        var app: LoginStore? = await signIn()
        let first = stored
        app?.dispatch(.refreshTapped)
        await clock.settle()
        app = nil
        await clock.advance(by: .seconds(2))
        #expect(stored != nil)
        #expect(stored != first)
        #expect(api.requestCounts[.logout] == 0)
    }

    @Test(arguments: [nil, LoginState()])
    func `a parent signs the user out by resetting the login, but not by removing it`(
        next: LoginState?
    ) async {
        _ = await signIn()
        let login: Feature<LoginState?, LoginAction?> = loginFeature(api: api, storage: storage)
            .scoped(state: \.self, action: { $0 }, embed: { $0 })
        let parent = Feature<LoginState?, LoginAction?>(
            reducer: Reducer { if $1 == nil { $0 = next } })
        let store = Store(
            initialState: LoginState(), feature: .combine(login, parent), clock: clock)
        store.dispatch(nil)
        await clock.settle()
        #expect((stored == nil) == (next != nil))
        #expect(api.requestCounts[.logout] == (next == nil ? 0 : 1))
    }

    @Test func `a revocation is tried again with back-off, even after its store has gone`() async {
        var app: LoginStore? = await signIn()
        api.fail(.logout, with: .network)
        api.fail(.logout, with: .server)
        api.latency = .zero
        app?.dispatch(.logoutTapped)
        app = nil
        await clock.advance(by: .seconds(14))
        #expect(stored == nil)
        #expect(api.requestCounts[.logout] == 2)
        await clock.advance(by: .seconds(3600))
        #expect(api.requestCounts[.logout] == 3)
    }

    @Test func `a revocation is not tried again on a token that the next sign-in has too`() async {
        let app = launch()
        api.hold(.profile)
        api.fail(.logout, with: .network)
        await tap(
            .tokensReceived(Tokens(access: "same")), .logoutTapped,
            .tokensReceived(Tokens(access: "same")), in: app)
        await clock.advance(by: .seconds(10))
        #expect(api.requestCounts[.logout] == 1)
    }
}
