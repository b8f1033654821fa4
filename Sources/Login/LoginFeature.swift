import Redux

/// The whole login: ``loginReducer(state:action:)`` and its middleware, on the clock of whichever
/// store runs it.
///
/// ```swift
/// let store = Store(initialState: LoginState(), feature: loginFeature(api: FakeAuthAPI()))
/// store.dispatch(.emailChanged("demo@example.com"))
/// store.dispatch(.passwordChanged("correct horse"))
/// store.dispatch(.loginTapped)
/// print(store.state.isLoading)  // true
/// ```
///
/// A store that is created signed in renews its tokens, and one that is created throttled lifts the
/// throttle in time.
///
/// - Parameters:
///   - api: The server.
///   - methods: The ways to sign in besides the password, by the names that
///     ``LoginAction/methodTapped(_:parameters:)`` takes.
///   - storage: Keeps the user signed in between runs. A store that is created signed out takes up
///     what it holds. Any number of stores and processes can share it.
///   - authorizer: Lends the access token to the rest of the app.
///   - onStorageFailure: Called if the storage cannot be loaded or saved. Both are tried again with
///     back-off, but are reported once. The default writes a line to standard error.
/// - Returns: A feature to run in a store, or to scope into your app's own.
public func loginFeature(
    api: some AuthAPI,
    methods: [String: SignInMethod] = [:],
    storage: (any LoginStorage)? = nil,
    authorizer: Authorizer? = nil,
    onStorageFailure: (@MainActor (any Error) -> Void)? = nil
) -> Feature<LoginState, LoginAction> {
    let report = onStorageFailure ?? { System.warn("Login: the storage failed: \($0)") }
    return Feature(reducer: Reducer(returning: loginReducer)) { clock in
        let keeper = SessionKeeper(api: api, storage: storage, onStorageFailure: report)
        return loginMiddleware(
            keeper: keeper, methods: methods, authorizer: authorizer, clock: clock)
    }
}

@MainActor
func loginMiddleware(
    keeper: SessionKeeper, methods: [String: SignInMethod], authorizer: Authorizer?,
    clock: EffectClock
) -> [Middleware<LoginState, LoginAction>] {
    [
        authMiddleware(api: keeper.api, clock: clock, keeper: keeper),
        methodMiddleware(methods: methods, keeper: keeper),
        profileMiddleware(api: keeper.api, clock: clock),
    ] + throttleMiddleware() + sessionMiddleware(keeper: keeper, authorizer: authorizer)
}
