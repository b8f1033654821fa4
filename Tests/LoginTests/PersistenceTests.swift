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

    private func dispatch(_ actions: LoginAction...) -> [LoginError?] {
        var failures: [LoginError?] = []
        let store = Store(
            initialState: .filledIn, reducer: Reducer(returning: loginReducer),
            middleware: [
                persistenceMiddleware(storage: storage) { failures.append($0 as? LoginError) }
            ])
        actions.forEach(store.dispatch)
        return failures
    }

    @Test func `it saves when the tokens change, and at no other time`() {
        let failures = dispatch(
            .loginTapped, .loginSucceeded(.sample), .refreshTapped, .renewalFailed(.network),
            .renewalDue,
            .renewalSucceeded(.renewed), .logoutTapped, .emailChanged("c@d"))
        #expect(
            storage.saves == [.sample, .renewed, nil].map { SavedLogin(email: "a@b", session: $0) })
        #expect(failures.isEmpty)
    }

    @Test func `restoring saves nothing, and expiry removes the tokens`() {
        _ = dispatch(
            .sessionRestored(SavedLogin(email: "c@d", session: .sample)), .renewalDue,
            .renewalFailed(.sessionExpired))
        #expect(storage.saves == [SavedLogin(email: "c@d", session: nil)])
    }

    @Test func `a save that fails is reported`() {
        storage.error = .server
        #expect(dispatch(.loginTapped, .loginSucceeded(.sample)) == [.server])
    }
}
