import Redux

/// Gives the store, or each appearance of its scope, a ``SessionOwner``.
@MainActor
package func sessionMiddleware(
    api: some AuthAPI, revoker: Revoker, storage: (any LoginStorage)? = nil,
    authorizer: Authorizer? = nil,
    onStorageFailure: @escaping @MainActor (any Error) -> Void = { _ in }
) -> [Middleware<LoginState, LoginAction>] {
    // The saves that it has left to do outlast one appearance.
    var shared: SharedStorage?
    let starter = Middleware<LoginState, LoginAction>(withStore: { store in
        revoker.effects = store.rootEffects
        shared =
            shared
            ?? storage.map {
                SharedStorage(
                    $0, effects: store.rootEffects, revoker: revoker, onFailure: onStorageFailure)
            }
        SessionOwner(of: store, api: api, storage: shared, revoker: revoker, authorizer: authorizer)
            .start()
    })
    guard storage != nil else { return [starter] }
    let earlyLogout = Middleware<LoginState, LoginAction>.before { action, state in
        if action == .logoutTapped, !state.isLoggedIn { shared?.logOutIfUnread() }
        return .none
    }
    return [starter, earlyLogout]
}

/// The one owner of a store's session. It renews the tokens, has them saved and lent, and revokes them.
///
/// It follows the state and not the actions, so a parent that resets the login signs the user out.
/// The store keeps it alive. When that goes, the sign-in is left as it is, in the storage too.
@MainActor
final class SessionOwner {
    private weak var store: Store<LoginState, LoginAction>?
    private let api: any AuthAPI
    private let clock: EffectClock
    private let revoker: Revoker
    private let storage: SharedStorage?
    private let authorizer: Authorizer?
    private var subscription: Subscription?
    private var signIn: SignIn?
    private var wasLoading = false
    /// The state in which the storage could not be read, for as long as it is worth trying again.
    private var stateAwaitingStorage: LoginState?

    init(
        of store: Store<LoginState, LoginAction>, api: any AuthAPI, storage: SharedStorage?,
        revoker: Revoker, authorizer: Authorizer?
    ) {
        self.store = store
        self.api = api
        self.storage = storage
        self.revoker = revoker
        self.authorizer = authorizer
        clock = store.clock
    }

    deinit {
        if let signIn { System.onMainActor { signIn.end(isOver: false) } }
    }

    func start() {
        storage?.hasBeenRead = false
        authorizer?.signIn = nil
        subscription = store?.observe { self.follow($0) }
        if store?.state.isSignedOut == true { restore() }
    }

    /// Takes up what the storage holds. If that cannot be read, it tries again until the form is touched.
    private func restore(earlierFailures: Int = 0) {
        do {
            try storage?.reload()
            guard let stored = storage?.lastSeen else { return }
            store?.dispatch(
                .sessionRestored(SavedLogin(email: stored.email, session: stored.session)))
        } catch {
            stateAwaitingStorage = store?.state
            if earlierFailures == 0 { storage?.onFailure(error) }
            // Someone is looking at the form meanwhile, so these waits are short.
            store?.rootEffects.retry(.storage, after: .seconds(min(earlierFailures + 1, 30))) {
                [weak self] in
                if self?.stateAwaitingStorage != nil {
                    self?.restore(earlierFailures: earlierFailures + 1)
                }
            }
        }
    }

    private func follow(_ state: LoginState) {
        defer { wasLoading = state.isLoading }
        // A parent may have reset the state, which no middleware of the login sees.
        if wasLoading, state.isSignedOut { store?.run(.cancel(.signIn)) }
        if stateAwaitingStorage != nil, state != stateAwaitingStorage { stateAwaitingStorage = nil }
        if let signIn, signIn.email.isEmpty, !state.email.isEmpty,
            state.session?.tokens == signIn.session.tokens
        {
            signIn.email = state.email
            storage?.save(.email(signIn.saved))
        }
        guard state.session != signIn?.session else { return }
        revoker.currentTokens = state.session?.tokens
        if let signIn, let session = state.session,
            signIn.isContinued(by: session, email: state.email)
        {
            let old = signIn.saved
            let hasRenewalMoved = session.renewal != signIn.session.renewal
            signIn.update(to: session)
            // A renewal saves its own tokens, but an app may have dispatched others.
            if session.tokens != old.session?.tokens, session.tokens != signIn.renewedTokens {
                storage?.saveRenewal(signIn.saved, of: old)
            }
            if hasRenewalMoved { store?.run(renewal(of: signIn)) }
            return
        }
        if let ended = signIn.take() { end(ended, in: state) }
        if let session = state.session { begin(session, email: state.email) }
    }

    private func begin(_ session: Session, email: String) {
        let signIn = SignIn(session, email: email, clock: clock, authorizer: authorizer) {
            [weak store] in store?.dispatch(.renewalDue)
        }
        self.signIn = signIn
        storage?.saveSignIn(signIn, isNew: wasLoading)
        // Tokens from before this store may be overdue.
        let isOverdue =
            !wasLoading && session.renewal == .scheduled && session.isDue(now: clock.now)
        store?.run(isOverdue ? .send(.renewalDue) : renewal(of: signIn))
    }

    private func end(_ signIn: SignIn, in state: LoginState) {
        signIn.end(isOver: true)
        store?.run(.cancel(.renewal))
        if state.error == .sessionExpired {
            storage?.save(.expiry(signIn.saved))
        } else if !state.isLoggedIn || state.email != signIn.email {
            // Other tokens for the same user are no logout, since they may descend from these.
            revoker.revoke(signIn.session.tokens)
            storage?.save(.logout(signIn.saved))
        }
    }

    /// The one thing that a session's renewal is waiting for: a timer, or a request.
    private func renewal(of signIn: SignIn) -> Effect<LoginAction> {
        switch signIn.session.renewal {
        case .scheduled:
            guard let delay = signIn.session.timeUntilDue(now: clock.now) else {
                return .cancel(.renewal)
            }
            // A server that issues tokens with no life must not be asked in a tight loop.
            return .send(.renewalDue, after: max(delay, .seconds(1))).cancellable(id: .renewal)
        case .backingOff(let failures, let error):
            return .send(.renewalDue, after: error.delay(afterFailures: failures)).cancellable(
                id: .renewal)
        case .inFlight:
            let attempt = RenewalAttempt(
                signIn: signIn, api: api, clock: clock, storage: storage, revoker: revoker)
            return .request(.renewal) { send in
                try await send(.renewalSucceeded(attempt.run()))
            } failure: {
                .renewalFailed($0)
            }
            .runningToItsEnd()
        }
    }
}
