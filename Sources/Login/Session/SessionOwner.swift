import Redux

/// Gives the store, or each appearance of its scope, a ``SessionOwner``.
@MainActor
package func sessionMiddleware(keeper: SessionKeeper, authorizer: Authorizer? = nil)
    -> [Middleware<LoginState, LoginAction>]
{
    [
        Middleware(withStore: {
            SessionOwner(of: $0, keeper: keeper, authorizer: authorizer).start()
        }),
        .before { action, state in
            keeper.owner?.prepare(for: action, in: state)
            return .none
        },
    ]
}

/// Tells a ``SessionKeeper`` what happens in a store, and the store what the keeper learns.
///
/// The owner follows the state and not the actions, so a parent that resets the login signs the user
/// out. The store keeps the owner alive. When the store goes, the sign-in is left as it is.
@MainActor
final class SessionOwner {
    let keeper: SessionKeeper
    let authorizer: Authorizer?
    private weak var store: Store<LoginState, LoginAction>?
    private var subscription: Subscription?
    /// There is one for as long as the user is signed in.
    private(set) var lender: TokenLender?
    private var wasLoading = false

    init(of store: Store<LoginState, LoginAction>, keeper: SessionKeeper, authorizer: Authorizer?) {
        self.store = store
        self.keeper = keeper
        self.authorizer = authorizer
    }

    deinit {
        if let lender { System.onMainActor { lender.end() } }
    }

    func start() {
        guard let store else { return }
        keeper.owner = self
        keeper.effects = store.rootEffects
        store.rootEffects.worker = keeper
        authorizer?.lender = nil
        subscription = store.observe { self.follow($0) }
        guard keeper.storage != nil, store.state.isSignedOut else { return }
        guard let failure = keeper.sync() else { return restore() }
        if !failure.isUndecodable, !keeper.record.hasUnsavedEnding {
            store.dispatch(.storageUnreadable)
        }
    }

    // MARK: From the keeper to the store

    /// Dispatches an action that is only for the present sign-in.
    func tell(_ action: LoginAction) {
        if lender != nil { store?.run(.send(action).cancellable(id: .news)) }
    }

    /// Tells the store of the keeper's new tokens, or that the sign-in has ended.
    func tellOfTokens() {
        let session = keeper.record.signIn?.session
        tell(session.map(LoginAction.renewalSucceeded) ?? .renewalFailed(.sessionExpired))
    }

    func storageWasTried(failure: (any Error)?) {
        guard let state = store?.state, state.isAwaitingStorage, failure?.isUndecodable != false
        else { return }
        restore(otherwise: SavedLogin(email: state.email, session: nil))
    }

    private func restore(otherwise empty: SavedLogin? = nil) {
        let stored = keeper.record.seen.map { SavedLogin(email: $0.email, session: $0.session) }
        if let login = stored ?? empty { store?.dispatch(.sessionRestored(login)) }
    }

    // MARK: From the store to the keeper

    /// Handles the actions whose meaning the state will not show.
    func prepare(for action: LoginAction, in state: LoginState) {
        switch action {
        case .storageChanged:
            guard keeper.sync() == nil, keeper.record.seen?.session != nil else { return }
            // If the sync has ended this store's sign-in, that news is ahead in the queue.
            if state.isSignedOut || keeper.record.signIn == nil { restore() }
        case .profile(.requested) where state.isLoggedIn:
            keeper.sync()
        case .logoutTapped where !state.isLoggedIn && keeper.record.storageFailures > 0:
            keeper.record.logOutUnread(now: keeper.now)
            keeper.sync()
        case .tokensReceived(let tokens, _) where state.isLoggedIn:
            keeper.revokeUnlessTaken(tokens)
        case .renewalSucceeded(let session) where state.isLoggedIn:
            // The keeper knows of its own renewals, but an app may dispatch others.
            guard let login = keeper.record.signIn, !keeper.record.holds(session.tokens) else {
                return
            }
            keeper.record.renew(login, by: session)
            keeper.sync()
        default:
            break
        }
    }

    private func follow(_ state: LoginState) {
        // A parent may have reset the state, which no middleware of the login sees.
        if exchange(&wasLoading, with: state.isLoading), state.isSignedOut {
            store?.run(.cancel(.signIn))
        }
        if let lender, let session = state.session,
            session.tokens.hasSameSecrets(as: lender.session.tokens)
                || keeper.record.holds(session.tokens)
        {
            update(lender, to: session, email: state.email)
        } else if lender != nil || state.isLoggedIn {
            if let ended = lender.take() { end(ended, hasExpired: state.error == .sessionExpired) }
            if let session = state.session { begin(session, email: state.email) }
            // A parent may swap one session for another, and the storage hears only the outcome.
            keeper.sync()
        }
    }

    private func begin(_ session: Session, email: String) {
        guard let store else { return }
        let new = TokenLender(session, owner: self, clock: store.clock)
        lender = new
        keeper.record.begin(
            session, email: email, newID: SessionKeeper.newName(for: keeper.storage),
            now: keeper.now)
        scheduleRenewal(for: new)
    }

    private func update(_ lender: TokenLender, to session: Session, email: String) {
        let old = lender.session
        if session != old { lender.update(to: session) }
        if session.renewal != old.renewal || session.isRenewal(of: old) {
            scheduleRenewal(for: lender)
        }
        if session.tokens.user != old.tokens.user
            || keeper.record.signIn?.email == "" && !email.isEmpty
        {
            keeper.record.learn(email: email, user: session.tokens.user)
            keeper.sync()
        }
    }

    private func end(_ lender: TokenLender, hasExpired: Bool) {
        lender.end()
        store?.run(.merge(.cancel(.renewal), .cancel(.news), .cancel(.profile)))
        if hasExpired { keeper.record.expire() } else { keeper.record.logOut(now: keeper.now) }
    }

    /// Starts the one thing that the session's renewal waits for: a timer, or the keeper's request.
    private func scheduleRenewal(for lender: TokenLender) {
        if lender.session.renewal.isInFlight {
            keeper.renew(hasTokenRunOut: lender.hasTokenRunOut)
            store?.run(Self.callersTimeout)
        } else if let delay = lender.session.timeUntilRenewal(now: keeper.now) {
            let due: Effect<LoginAction> =
                delay > .zero ? .send(.renewalDue, after: delay) : .send(.renewalDue)
            store?.run(due.cancellable(id: .renewal))
        } else {
            store?.run(.cancel(.renewal))
        }
    }

    /// Fails a renewal that takes too long for its callers. The keeper's request goes on.
    private static var callersTimeout: Effect<LoginAction> {
        .request(.renewal) { _ in
            try await EffectClock.current.park { (_: Gate<Void>) in }
        } failure: {
            .renewalFailed($0)
        }
    }
}
