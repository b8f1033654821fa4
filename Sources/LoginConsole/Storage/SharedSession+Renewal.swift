import Login
import ReduxConsole
import ReduxSupport

/// A renewal holds a lock from reading the file to saving the answer, so that no two programs spend
/// the same refresh token. The other requests go straight to the backend.
extension SharedSession: AuthAPI {
    func refresh(refreshToken: Secret) async throws -> Tokens {
        try await takeRenewalLock()
        // A logout gives the lock up early, and by now it may belong to a later renewal.
        defer { if !CurrentEffect.isGivenUp { renewalLock = nil } }
        // In a script's virtual time only its next lines can bring the answer, so a signal must not
        // wait for it.
        if run.clock.isVirtual, !run.isInteractive { return try await renew(refreshToken) }
        return try await run.uninterrupted { try await renew(refreshToken) }
    }

    func login(email: String, password: Secret) async throws -> LoginResponse {
        try await api.login(email: email, password: password)
    }

    func verify(code: Secret, challenge: Secret) async throws -> Tokens {
        try await api.verify(code: code, challenge: challenge)
    }

    func profile(accessToken: Secret) async throws -> Profile {
        try await api.profile(accessToken: accessToken)
    }

    func logout(_ tokens: Tokens) async throws {
        try await api.logout(tokens)
    }

    private func renew(_ ownToken: Secret) async throws -> Tokens {
        switch readExternalChange() {
        case nil:
            break
        case .ended:
            throw LoginError.sessionExpired
        case .newTokens(let session):
            let tokens = adopt(session)
            guard session.isDue(now: run.clock.now), tokens.refresh != nil else { return tokens }
            adoptedToken = tokens.refresh
        }
        let token = adoptedToken ?? ownToken
        try refuseToLose(token)
        var fresh: Tokens
        do {
            fresh = try await api.refresh(refreshToken: token)
        } catch {
            // Signing in and out takes no renewal lock, so the file may have changed again.
            guard !CurrentEffect.isGivenUp, let change = readExternalChange() else { throw error }
            return try follow(change)
        }
        if CurrentEffect.isGivenUp { return fresh }
        fresh.refresh = fresh.refresh ?? token
        adoptedToken = nil
        return try await keep(fresh)
    }

    /// Saves new tokens or, if another program has signed in or out meanwhile, revokes them.
    private func keep(_ fresh: Tokens) async throws -> Tokens {
        let session = Session(tokens: fresh, issuedAt: run.clock.now)
        // If this fails, the flow's own save follows, which reports the error and tries again.
        guard let change = try? write(SavedLogin(email: email, session: session)) else {
            return fresh
        }
        if case .newTokens(let theirs) = change, theirs.tokens.access == fresh.access {
            return adopt(theirs)
        }
        CurrentEffect.restartTimeout()
        try? await api.logout(fresh)
        return try follow(change)
    }

    /// Throws if `token` is the stored one and the file cannot be saved, because the server would
    /// replace it, and the next launch would find a dead token.
    private func refuseToLose(_ token: Secret) throws(LoginError) {
        guard token == known?.session?.tokens.refresh else { return }
        do {
            try file.checkThatItCanBeSaved()
        } catch {
            run.report(error)
            throw .misconfigured("The session file cannot be saved, so its token was not sent")
        }
    }

    private func follow(_ change: ExternalChange) throws(LoginError) -> Tokens {
        guard case .newTokens(let session) = change else { throw .sessionExpired }
        return adopt(session)
    }

    /// Takes up another program's tokens, and returns them with the life that they have left.
    private func adopt(_ session: Session) -> Tokens {
        known = SavedLogin(email: email, session: session)
        adoptedToken = nil
        var tokens = session.tokens
        tokens.lifetime = session.timeUntilExpiry(now: run.clock.now).map { max($0, .zero) }
        return tokens
    }

    private func readExternalChange() -> ExternalChange? {
        // If the file cannot be read, the attempt to save it says so.
        do { return try externalChange(in: file.load()) } catch { return nil }
    }

    /// The holder lives in real time, whatever this program's clock says. Tries are counted instead
    /// of seconds, so that time during which this program was stopped does not count.
    private func takeRenewalLock() async throws {
        let pause = Duration.milliseconds(20)
        for _ in 0..<Int(Effect.requestTimeout / pause) {
            if CurrentEffect.isGivenUp { throw CancellationError() }
            CurrentEffect.restartTimeout()
            // Where no lock can be made nothing can be saved either, and `renew` will say so.
            do { renewalLock = try file.file.tryLock(for: "renewal") } catch { return }
            if renewalLock != nil { return }
            // A prompt on the fake waits for effects to park, but a script must wait for the answer.
            try await run.isInteractive ? run.clock.sleep(for: pause) : Task.sleep(for: pause)
        }
        run.warn(
            "another program has been renewing \(file.file.path) for \(Effect.requestTimeout.script); it may be stopped"
        )
        throw LoginError.timeout
    }
}
