import Redux

/// The whole login, on the clock of whichever store runs it.
///
/// A store that is created signed in renews its tokens, and one that is created throttled lifts the
/// throttle in time.
///
/// - Parameters:
///   - api: The server.
///   - storage: Keeps the user signed in between runs. A store that is created signed out takes up
///     what it holds.
///   - onStorageFailure: Called if that cannot be loaded or saved. Both are tried again with
///     back-off, but are reported once. The default writes a line to standard error.
/// - Returns: A feature to run in a store, or to scope into your app's own.
public func loginFeature(
    api: some AuthAPI,
    storage: (any LoginStorage)? = nil,
    onStorageFailure: (@MainActor (any Error) -> Void)? = nil
) -> Feature<LoginState, LoginAction> {
    let report = onStorageFailure ?? { System.warn("Login: the storage failed: \($0)") }
    return Feature(reducer: Reducer(reduceLogin)) { clock in
        let flow = loginMiddleware(api: api, clock: clock) + [resumption(api: api, clock: clock)]
        guard let storage else { return flow }
        let synchronizer = StorageSynchronizer(storage: storage, clock: clock, onFailure: report)
        return flow + synchronizer.middleware + synchronizer.restoration
    }
}

/// The whole login, which also lends its access token to the rest of the app through `authorizer`.
///
/// The other parameters are those of ``loginFeature(api:storage:onStorageFailure:)``.
public func loginFeature(
    api: some AuthAPI,
    storage: (any LoginStorage)? = nil,
    authorizer: Authorizer,
    onStorageFailure: (@MainActor (any Error) -> Void)? = nil
) -> Feature<LoginState, LoginAction> {
    .combine(
        Feature(reducer: Reducer { _, _ in }) { _ in [authorizer.middleware] },
        loginFeature(api: api, storage: storage, onStorageFailure: onStorageFailure))
}

/// Starts the timer or the renewal that the initial state is waiting for.
private func resumption(api: some AuthAPI, clock: EffectClock) -> Middleware<
    LoginState, LoginAction
> {
    .onStart { state in
        if let delay = state.throttleDelay { return .throttle(for: delay) }
        return state.session.map { .renewal(of: $0, isResumed: true, api: api, clock: clock) }
            ?? .none
    }
}
