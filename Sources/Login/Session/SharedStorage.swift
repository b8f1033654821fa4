import Redux

/// One store's use of a ``LoginStorage`` that other stores may be using too.
///
/// It saves at once instead of in an effect, so that saves keep their order. The changes that the
/// storage refuses wait, and are tried again together.
@MainActor
package final class SharedStorage {
    let onFailure: @MainActor (any Error) -> Void
    /// What the storage held when it was last read or written.
    private(set) var lastSeen: SavedLogin?

    private let storage: any LoginStorage
    private let clock: EffectClock
    private var effects: EffectRegistry?
    private var revoke: (Tokens) -> Void = { _ in }
    private var hasBeenRead = false
    private var unsaved: [StorageChange] = []
    private var retry: RunningEffect?
    /// It is false for a storage that drops them, as it may if the user did not ask to be remembered.
    private var keepsTokens = true
    /// The tokens that a renewal has dealt with already, when they reach the state.
    private var settledTokens: Tokens?

    init(
        _ storage: any LoginStorage, clock: EffectClock,
        onFailure: @escaping @MainActor (any Error) -> Void
    ) {
        self.storage = storage
        self.clock = clock
        self.onFailure = onFailure
    }

    func connect(to effects: EffectRegistry, revoke: @escaping (Tokens) -> Void) {
        self.effects = effects
        self.revoke = revoke
    }

    /// A logout counts even before the storage could be read, though it changes nothing in the state.
    var earlyLogoutMiddleware: Middleware<LoginState, LoginAction> {
        .before { [self] action, state in
            if action == .logoutTapped, !state.isLoggedIn, !hasBeenRead { save(.logout(nil)) }
            return .none
        }
    }

    /// Brings ``lastSeen`` up to date.
    func reload() throws {
        // Until then, the storage may hold tokens that have been given up.
        if !unsaved.isEmpty { try saveChanges() }
        lastSeen = try storage.load()
        hasBeenRead = true
    }

    // MARK: Saving

    func saveSignIn(_ signIn: SignIn, isNew: Bool) {
        if !isNew, !signIn.saved.hasSameTokens(as: lastSeen) { try? reload() }
        // A login that came from the storage is not written back, since it may have been replaced.
        guard !isNew, signIn.saved.hasSameTokens(as: lastSeen) else {
            save(.signIn(signIn.saved, isNew: isNew))
            return
        }
        signIn.id = lastSeen?.signInID ?? signIn.id
    }

    func saveRenewal(_ login: SavedLogin, of old: SavedLogin) {
        guard login.session?.tokens != settledTokens.take() else { return }
        save(keepsTokens ? .renewal(login, of: old) : .signIn(login, isNew: false))
    }

    /// Returns whether the storage took the change now.
    @discardableResult
    func save(_ change: StorageChange) -> Bool {
        unsaved.append(change)
        return trySaving(earlierFailures: 0)
    }

    @discardableResult
    private func trySaving(earlierFailures: Int) -> Bool {
        do {
            try saveChanges()
            return true
        } catch {
            let failures = earlierFailures + 1
            retry?.cancel()
            retry = effects?.retry(.storage, after: .backoff(afterFailures: failures)) {
                self.trySaving(earlierFailures: failures)
            }
            if earlierFailures == 0 { onFailure(error) }
            return false
        }
    }

    private func saveChanges() throws {
        var orphans: [Tokens] = []
        var written: SavedLogin?
        func change(_ old: SavedLogin?) -> SavedLogin? {
            var stored = old
            orphans = unsaved.compactMap { $0.apply(to: &stored, now: clock.now) }
            written = stored == old ? nil : stored
            return written
        }
        do {
            try update(change)
        } catch {
            // A sign-in or a logout also replaces what cannot be read.
            guard (try? storage.load()) == nil, let login = change(nil) else { throw error }
            try storage.save(login)
            lastSeen = login
        }
        if written?.session != nil { keepsTokens = (try? storage.load()?.session == nil) != true }
        unsaved = []
        retry.take()?.cancel()
        orphans.forEach(revoke)
    }

    func update(_ change: (SavedLogin?) -> SavedLogin?) throws {
        var result: SavedLogin?
        try storage.update { old in
            let new = change(old)
            result = new ?? old
            return new
        }
        lastSeen = result
        hasBeenRead = true
    }

    // MARK: For a renewal

    func holdsOwnTokens() -> Bool {
        (unsaved.isEmpty || (try? saveChanges()) != nil) && keepsTokens
    }

    func lockRenewal() async throws -> AnyObject? {
        try await storage.lockRenewal()
    }

    /// If this fails, the lease runs out by itself.
    func endLease(of login: SavedLogin) {
        guard let lease = login.leasedUntil else { return }
        try? update { stored in
            guard var stored, stored.leasedUntil == lease else { return nil }
            stored.leasedUntil = nil
            return stored
        }
    }

    /// Notes that a session needs no saving when it reaches the state, and returns it.
    func settle(on session: Session) -> Session {
        settledTokens = session.tokens
        return session
    }
}
