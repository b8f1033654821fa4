import Redux
import ReduxSupport

#if canImport(UIKit)
    import Foundation
#endif

/// One try at renewing a sign-in's tokens, which other stores may share through the storage.
///
/// It starts from what is stored, and keeps the others from renewing meanwhile: by the storage's
/// lock if it has one, and otherwise by a lease that is stored with the login.
@MainActor
struct RenewalAttempt {
    /// A lease outlasts the request that it is for.
    private static let leaseTime = Effect.requestTimeout + .seconds(5)
    private static let pause: Duration = .milliseconds(500)

    let signIn: SignIn
    let api: any AuthAPI
    let clock: EffectClock
    let storage: SharedStorage?
    let revoker: Revoker

    func run() async throws -> Session {
        let done = askForTimeToFinish()
        defer { done() }
        let session = try await renew()
        signIn.renewedTokens = session.tokens
        return session
    }

    private func renew() async throws -> Session {
        // No other store can know of tokens that are not in the storage.
        guard let storage, storage.holdsOwnTokens() else {
            let renewed = try await request(renewing: signIn.saved)
            storage?.saveRenewal(renewed, of: signIn.saved)
            return try ownSession(in: renewed)
        }
        let start = try await takeTurn(in: storage)
        defer { signIn.renewalLock = nil }
        signIn.id = start.signInID ?? signIn.id
        guard needsRenewal(start) else { return try ownSession(in: start) }
        defer { storage.endLease(of: start) }

        CurrentEffect.restartTimeout()
        let renewed: SavedLogin
        do {
            renewed = try await request(renewing: start)
        } catch {
            return try await lookAgain(in: storage, after: error, renewing: start)
        }
        // If the save fails it is tried again, and meanwhile the new tokens are used.
        return try ownSession(
            in: storage.save(.renewal(renewed, of: start)) ? storage.lastSeen : renewed)
    }

    private func request(renewing login: SavedLogin) async throws -> SavedLogin {
        guard let session = login.session, let token = session.tokens.refresh else {
            throw LoginError.sessionExpired
        }
        let wasRefused = signIn.wasTokenRefused && login.hasSameTokens(as: signIn.saved)
        let renewal = CurrentRenewal(
            hasTokenRunOut: wasRefused || session.hasExpired(now: clock.now)
        ) { [revoker] in
            revoker.revoke(session.tokens)
        }
        var tokens = try await CurrentRenewal.$value.withValue(renewal) {
            try await api.refresh(refreshToken: token)
        }
        if signIn.isOver {
            // The user has signed out, and nobody else will ever know of these tokens.
            revoker.revoke(tokens)
            throw CancellationError()
        }
        tokens.refresh = tokens.refresh ?? token
        var renewed = signIn.saved
        renewed.session = Session(tokens: tokens, issuedAt: clock.now)
        return renewed
    }

    /// Waits until no other store is renewing, and returns the stored login.
    private func takeTurn(in storage: SharedStorage) async throws -> SavedLogin {
        do {
            let lock = try await storage.lockRenewal()
            while !signIn.isOver {
                if let stored = try await claim(storage, needsLease: lock == nil), !signIn.isOver {
                    signIn.renewalLock = lock
                    return stored
                }
                try await clock.sleep(for: Self.pause)
            }
            throw CancellationError()
        } catch  where !(error is LoginError || error is CancellationError) {
            if signIn.session.renewal.failures == 0 { storage.onFailure(error) }
            throw LoginError.misconfigured(
                "The session cannot be saved just now, so its token was not sent")
        }
    }

    /// Returns the stored login, or `nil` if another store is renewing it.
    ///
    /// One that needs a renewal is saved again. That also proves that the new tokens can be saved,
    /// before the old ones are spent.
    private func claim(_ storage: SharedStorage, needsLease: Bool) async throws -> SavedLogin? {
        // Chance tells this lease from one that another process takes in the same millisecond.
        let chance = clock.isVirtual ? 0 : Int64.random(in: 0..<1000)
        let lease = Duration.milliseconds((clock.now + Self.leaseTime).wholeMilliseconds - chance)
        var isTaken = false
        try storage.update { stored in
            guard var stored, (try? ownSession(in: stored)) != nil, needsRenewal(stored) else {
                return nil
            }
            isTaken = isLeased(stored)
            stored.signInID = stored.signInID ?? signIn.id
            stored.leasedUntil = needsLease ? lease : nil
            return isTaken ? nil : stored
        }
        if !isTaken, storage.lastSeen?.leasedUntil == lease, !clock.isVirtual {
            // Two processes have the same timer, so both may have saved a lease. The last one wins.
            try await clock.sleep(for: .milliseconds(100))
            try storage.reload()
            isTaken = ![nil, lease].contains(storage.lastSeen?.leasedUntil)
        }
        _ = try ownSession(in: storage.lastSeen)
        return isTaken ? nil : storage.lastSeen
    }

    /// Returns the tokens that another store has got meanwhile, or throws.
    private func lookAgain(
        in storage: SharedStorage, after error: any Error, renewing start: SavedLogin
    )
        async throws -> Session
    {
        let isRefusal = LoginError(error) == .sessionExpired
        // A lease is not atomic, so another store may still have spent the token, and be about to save its answer.
        let patience = clock.now + (isRefusal && signIn.renewalLock == nil ? .seconds(1) : .zero)
        if isRefusal { CurrentEffect.restartTimeout() }
        while !signIn.isOver, (try? storage.reload()) != nil {
            let stored = storage.lastSeen
            let session = try ownSession(in: stored)
            if stored?.hasSameTokens(as: start) == false { return session }
            let hasRival =
                isRefusal && stored?.leasedUntil != start.leasedUntil
                && stored.map(isLeased) == true
            guard clock.now < patience || hasRival else { break }
            try await clock.sleep(for: Self.pause)
        }
        if isRefusal { storage.save(.expiry(start)) }
        throw error
    }

    /// Throws if the user has signed out elsewhere, or another has signed in.
    private func ownSession(in stored: SavedLogin?) throws(LoginError) -> Session {
        guard let session = stored?.session, stored?.isOfSameUser(as: signIn.saved) == true else {
            throw .sessionExpired
        }
        return session
    }

    /// Tokens that another store has got will do, unless they are due themselves.
    private func needsRenewal(_ stored: SavedLogin) -> Bool {
        stored.hasSameTokens(as: signIn.saved)
            || stored.session.map { $0.canRenew && $0.isDue(now: clock.now) } == true
    }

    /// A lease that is too far off was dated by a clock that was fast.
    private func isLeased(_ stored: SavedLogin) -> Bool {
        stored.leasedUntil.map { clock.now < $0 && $0 <= clock.now + Self.leaseTime } ?? false
    }

    /// iOS drops an app's connections when it suspends it, and the answer would be lost with the
    /// only good refresh token. Call the result when the renewal has ended.
    private func askForTimeToFinish() -> () -> Void {
        #if canImport(UIKit)
            guard !clock.isVirtual else { return {} }
            let end = DispatchSemaphore(value: 0)
            // The time lasts until the first call of this closure returns. A second call says that it is up.
            ProcessInfo.processInfo.performExpiringActivity(
                withReason: "Renewing the login's tokens"
            ) { @Sendable isUp in
                if isUp { end.signal() } else { end.wait() }
            }
            return { end.signal() }
        #else
            return {}
        #endif
    }
}
