import Login
import Testing

@MainActor
struct PersistenceTests {
    final class Memory: LoginStorage {
        var saves: [SavedLogin] = []
        var error: LoginError?

        func load() -> SavedLogin? { saves.last }

        func save(_ login: SavedLogin) throws {
            if let error { throw error }
            saves.append(login)
        }
    }

    let storage = Memory()
    let clock = EffectClock.virtual()
    let signedIn = SavedLogin(email: "a@b", session: .sample)
    let signedOut = SavedLogin(email: "a@b", session: nil)

    /// A store with no other middleware, after `actions`.
    private func store(
        _ state: LoginState = .filledIn, after actions: LoginAction...,
        onFailure: @escaping @MainActor (any Error) -> Void = { _ in }
    ) -> Store<LoginState, LoginAction> {
        let store = Store(
            initialState: state, reducer: Reducer(returning: loginReducer),
            middleware: [persistenceMiddleware(storage: storage, onFailure: onFailure)],
            clock: clock)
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
        #expect(Store(initialState: LoginState(), feature: feature, clock: clock).state.isLoggedIn)
        #expect(storage.saves == [signedIn, newer])
    }

    @Test func `a session that the app hands in is saved`() {
        _ = store(after: .sessionRestored(signedIn))
        _ = store(LoginState(email: "c@d", status: .signedIn(.renewed)))
        #expect(storage.saves == [signedIn, SavedLogin(email: "c@d", session: .renewed)])
    }

    @Test func `a save that fails is reported once, and tried again with back-off`() async {
        var failures: [LoginError?] = []
        storage.error = .server
        let store = store(after: .loginTapped, .loginSucceeded(.sample)) {
            failures.append($0 as? LoginError)
        }
        await clock.advance(by: .seconds(5 + 10))
        storage.error = nil
        await clock.advance(by: .seconds(19))
        #expect(storage.saves.isEmpty)
        await store.clock.advance(by: .seconds(1000))
        #expect(storage.saves == [signedIn])
        #expect(failures == [.server])
    }

    @Test(arguments: [true, false])
    func `an old save never overtakes a newer one`(isLockedAtLogout: Bool) async {
        storage.error = .server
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
        storage.error = .server
        store.dispatch(.logoutTapped)
        storage.error = nil
        await store.clock.advance(by: .seconds(5))
        #expect(storage.saves == [signedIn, signedOut])
    }
}
