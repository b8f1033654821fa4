import Redux

/// Does what a ``SessionRecord`` decides: it reads, writes, revokes, renews and waits.
///
/// The keeper's work outlasts the login's scope, and even its store.
@MainActor
package final class SessionKeeper {
    let api: any AuthAPI
    let storage: (any LoginStorage)?
    var record: SessionRecord
    weak var owner: SessionOwner?
    /// Where the work runs, once there is a store.
    var effects: EffectRegistry?
    var renewalRequest: RunningEffect?
    var renewalLock: AnyObject?
    private(set) var timer: RunningEffect?

    private let onStorageFailure: @MainActor (any Error) -> Void
    private var hasReportedFailure = false

    package init(
        api: any AuthAPI, storage: (any LoginStorage)? = nil,
        onStorageFailure: @escaping @MainActor (any Error) -> Void = { _ in }
    ) {
        self.api = api
        self.storage = storage
        self.onStorageFailure = onStorageFailure
        record = SessionRecord(turn: RenewalTurn(storeName: Self.newName(for: storage)))
    }

    /// A name that no other store will choose. Without a storage, no other store will hear of it.
    static func newName(for storage: (any LoginStorage)?) -> String {
        storage == nil ? "" : String(UInt64.random(in: 0 ... .max), radix: 36)
    }

    /// A search reads these, because they decide what the store will do.
    package var unwantedTokens: UnwantedTokens { record.unwanted }
    package var refusals: TokenRefusals? { owner?.lender?.refusals }

    var now: Duration { effects?.clock.now ?? .zero }

    /// Brings the record, the storage, the server and the store into line. It follows every change
    /// of the record, and comes before every use of a token.
    ///
    /// - Returns: The storage's error, if it failed. The sync is then tried again.
    @discardableResult
    func sync() -> (any Error)? {
        let old = record.signIn
        if renewalRequest?.isLive != true { record.turn.step = .idle }
        var failure: (any Error)?
        do { try storage.map(merge) } catch { failure = error }
        record.storageFailures = failure == nil ? 0 : record.storageFailures + 1

        if record.turn.step == .idle { renewalRequest.take()?.giveUp() }
        if !record.mustKeepOthersWaiting { renewalLock = nil }
        record.beginRevocations(now: now).forEach(revoke)
        timer?.cancel()
        timer = record.timeUntilSync(now: now).flatMap {
            effects?.retry(.sync, after: $0) { self.sync() }
        }

        // These calls come last, because they run the app's code, which may cause another sync.
        if let old, !old.hasSameTokens(as: record.signIn) { owner?.tellOfTokens() }
        failure.map(report)
        owner?.storageWasTried(failure: failure)
        return failure
    }

    /// Reports a failure of the storage, unless one has been reported since the last save.
    func report(_ error: any Error) {
        if !exchange(&hasReportedFailure, with: true) { onStorageFailure(error) }
    }

    // MARK: The storage

    private func merge(with storage: any LoginStorage) throws {
        let stored: SavedLogin?
        do {
            stored = try storage.load()
        } catch {
            let login = error.isDamage ? record.repair(now: now) : record.brandNewSignIn(now: now)
            guard let login else { throw error }
            if error.isDamage { report(error) }
            try storage.save(login)
            return didSave(login, in: storage)
        }
        // Most syncs write nothing, and must not wait for a file's lock.
        var trial = record
        guard trial.meet(stored, now: now) != nil else {
            record = trial
            return
        }
        var written: SavedLogin?
        try storage.update {
            written = record.meet($0, now: now)
            return written
        }
        if let written { didSave(written, in: storage) }
    }

    private func didSave(_ login: SavedLogin, in storage: any LoginStorage) {
        let wasDropped = try? storage.load()?.isBlank != false
        record.didSave(login, wasKept: wasDropped != true)
        // A storage that takes a save and still cannot be read has not recovered.
        if wasDropped != nil { hasReportedFailure = false }
    }

    // MARK: Revocation

    /// Revokes tokens that a sign-in has brought, unless the store has taken them. If the attempt
    /// was given up, nobody else will ever know of them.
    func revokeUnlessTaken(_ tokens: Tokens) {
        if !record.holds(tokens) { giveUp(tokens) }
    }

    /// Lets an API have tokens revoked that the flow never gets.
    var context: RequestContext { RequestContext { self.giveUp($0) } }

    private func giveUp(_ tokens: Tokens) {
        record.unwanted.add(tokens)
        sync()
    }

    private func revoke(_ tokens: Tokens) {
        effects?.run(.revocation, timeout: Effect.requestTimeout) { [self] in
            do {
                try await api.logout(tokens)
                record.unwanted.endRevocation(of: tokens, error: nil, now: now)
            } catch {
                if !Task.isCancelled { retryRevocation(of: tokens, after: LoginError(error)) }
            }
        } onTimeout: {
            self.retryRevocation(of: tokens, after: .timeout)
        }
    }

    private func retryRevocation(of tokens: Tokens, after error: LoginError) {
        record.unwanted.endRevocation(of: tokens, error: error, now: now)
        sync()
    }
}
