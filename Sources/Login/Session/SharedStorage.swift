import Redux

/// One store's use of a ``LoginStorage`` that other stores may be using too.
///
/// It saves at once instead of in an effect, so that saves keep their order. The changes that the
/// storage refuses wait, and are tried again together.
@MainActor
final class SharedStorage {
    let onFailure: @MainActor (any Error) -> Void
    /// What the storage held when it was last read or written.
    private(set) var lastSeen: SavedLogin?
    /// Whether the login that is there now has been able to read the storage.
    var hasBeenRead = false

    private let storage: any LoginStorage
    private let effects: EffectRegistry
    private let revoker: Revoker
    private var unsaved: [StorageChange] = []
    private var retry: RunningEffect?
    /// It is false for a storage that drops them, as it may if the user did not ask to be remembered.
    private var keepsTokens = true

    init(
        _ storage: any LoginStorage, effects: EffectRegistry, revoker: Revoker,
        onFailure: @escaping @MainActor (any Error) -> Void
    ) {
        self.storage = storage
        self.effects = effects
        self.revoker = revoker
        self.onFailure = onFailure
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
        if lastSeen?.signInID == nil, signIn.email.isEmpty {
            // An earlier release saved it, and nothing but an id can tell other stores whose it is.
            try? update {
                signIn.saved.hasSameTokens(as: $0) && $0?.signInID == nil ? signIn.saved : nil
            }
        }
        if signIn.saved.hasSameTokens(as: lastSeen) { signIn.id = lastSeen?.signInID ?? signIn.id }
    }

    /// A logout counts even before the storage could be read, though it changes nothing in the state.
    func logOutIfUnread() {
        if !hasBeenRead { save(.unreadLogout(at: effects.clock.now)) }
    }

    func saveRenewal(_ login: SavedLogin, of old: SavedLogin) {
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
            retry = effects.retry(.storage, after: .backoff(afterFailures: failures)) {
                self.trySaving(earlierFailures: failures)
            }
            if earlierFailures == 0 { onFailure(error) }
            return false
        }
    }

    private func saveChanges() throws {
        var outcome: (written: SavedLogin?, orphans: [Tokens])?
        func change(_ old: SavedLogin?) -> SavedLogin? {
            var stored = old
            let orphans = unsaved.compactMap { $0.apply(to: &stored) }
            outcome = (stored == old ? nil : stored, orphans)
            return outcome?.written
        }
        do {
            try update(change)
        } catch {
            // A save that fails may have erased the tokens of a logout, so they are revoked now.
            if outcome?.written?.session == nil { outcome?.orphans.forEach(revoker.revoke) }
            // A sign-in also replaces what cannot be read.
            guard outcome == nil, let login = change(nil), login.session != nil,
                (try? storage.load()) == nil
            else { throw error }
            try storage.save(login)
            lastSeen = login
        }
        if outcome?.written?.session != nil {
            keepsTokens = (try? storage.load()?.session == nil) != true
        }
        unsaved = []
        retry.take()?.cancel()
        outcome?.orphans.forEach(revoker.revoke)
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

}
