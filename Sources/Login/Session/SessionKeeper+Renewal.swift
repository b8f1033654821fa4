import Redux

extension SessionKeeper {
    /// A request outlasts the wait of its callers, because its answer has the only good token.
    package static let renewalTimeout: Duration = .seconds(60)

    /// Renews the tokens, unless that is under way, and tells the owner the outcome.
    func renew(hasTokenRunOut: Bool) {
        guard let start = record.signIn, record.turn.step == .idle || renewalRequest?.isLive != true
        else { return }
        record.turn.step = .starting
        renewalRequest = effects?.run(.renewalRequest, timeout: Self.renewalTimeout) { [self] in
            do {
                guard try await takeTurn(toRenew: start) else { return }
                CurrentEffect.restartTimeout()
                let tokens = try await request(renewing: start, hasTokenRunOut: hasTokenRunOut)
                let wasWanted = start.hasSameTokens(as: record.signIn)
                record.renew(start, by: Session(tokens: tokens, issuedAt: now))
                sync()
                if wasWanted { owner?.tellOfTokens() }
            } catch {
                if !Task.isCancelled { fail(start, with: LoginError(error)) }
            }
        } onTimeout: {
            self.fail(start, with: .timeout)
        }
    }

    /// Waits until no other store is renewing, and returns whether `start` still needs it.
    ///
    /// Writing the lease also proves that new tokens can be saved, before the old ones are spent.
    private func takeTurn(toRenew start: SavedLogin) async throws -> Bool {
        sync()
        guard record.isRenewing(start) else { return false }
        guard let storage, start.hasSameTokens(as: record.seen) else {
            // No other store can have tokens that are not in the storage.
            record.turn.step = .sending(hasLock: false)
            return true
        }
        let lock = try await lockRenewal(in: storage)
        guard record.isRenewing(start) else { return false }
        record.turn.step = lock == nil ? .waiting : .sending(hasLock: true)
        renewalLock = lock
        while record.isRenewing(start) {
            guard sync() == nil else { throw LoginError.unsaveable }
            guard let pause = record.turn.pause(now: now) else { break }
            try await effects?.clock.sleep(for: pause)
        }
        return record.isRenewing(start)
    }

    private func lockRenewal(in storage: any LoginStorage) async throws -> AnyObject? {
        do {
            return try await storage.lockRenewal()
        } catch  where !(error is LoginError || error is CancellationError) {
            report(error)
            throw LoginError.unsaveable
        }
    }

    private func request(renewing start: SavedLogin, hasTokenRunOut: Bool) async throws -> Tokens {
        guard let old = start.session?.tokens, let token = old.refresh else {
            throw LoginError.sessionExpired
        }
        var context = context
        context.tokens = old
        context.hasTokenRunOut = hasTokenRunOut
        return try await context.run { try await api.refresh(refreshToken: token) }
    }

    private func fail(_ start: SavedLogin, with error: LoginError) {
        guard record.isRenewing(start) else { return }
        record.turn.step = .idle
        // The token may have been refused because another store has renewed it.
        sync()
        if start.hasSameTokens(as: record.signIn) { owner?.tell(.renewalFailed(error)) }
    }
}

extension LoginError {
    fileprivate static let unsaveable = misconfigured(
        "The session cannot be saved just now, so its token was not sent")
}
