import Files
import Login
import ReduxConsole

/// Keeps the login in a file that other programs may be using too.
///
/// It stands before the backend, so that each renewal starts from what the file holds now, and is
/// saved before another program can spend the same refresh token.
@MainActor
final class SharedSession {
    /// What another program has done to the file.
    private enum News {
        /// It holds other tokens for the same user.
        case renewed(Session)
        /// It is signed out, or another user's.
        case ended
    }

    private let file: SessionFile
    private let api: any AuthAPI
    private let clock: EffectClock
    private let run: LoginRun
    private var email: String
    /// The file as this program last read or wrote it. After a save that failed, that is older
    /// than the state, and must not be taken for news.
    private var known: SavedLogin?
    /// Another program's refresh token, which the state lacks until a renewal with it succeeds.
    private var adoptedToken: Secret?
    private var renewalLock: FileLock?

    init(file: SessionFile, api: any AuthAPI, run: LoginRun) throws {
        (self.file, self.api, clock, self.run) = (file, api, run.clock, run)
        known = try file.load()
        email = known?.email ?? ""
    }

    /// Restores what the file held, and saves signing in and signing out.
    var middleware: [Middleware<LoginState, LoginAction>] {
        [.onStart { [known] _ in known.map { .send(.sessionRestored($0)) } ?? .none }, saver]
    }

    private var saver: Middleware<LoginState, LoginAction> {
        .after { [self] action, old, new in
            // What was restored from the file itself is there already.
            if !old.isLoggedIn, new.isLoggedIn, action != known.map(LoginAction.sessionRestored) {
                email = new.email
                save(new.session) { _ in true }
            }
            guard !new.isLoggedIn, let session = old.session else { return .none }
            (renewalLock, adoptedToken) = (nil, nil)
            return signOut(of: session, byChoice: action == .logoutTapped)
        }
    }

    /// A logout ends the user's session whoever renewed it last. An expiry ends only this copy.
    private func signOut(of session: Session, byChoice: Bool) -> Effect<LoginAction> {
        var newer: Tokens?
        func isOurs(_ current: SavedLogin?) -> Bool {
            guard let news = news(in: current) else { return true }
            guard case .renewed(let theirs) = news, byChoice else { return false }
            newer = theirs.tokens
            return true
        }
        let signedOut = SavedLogin(email: email, session: nil)
        do {
            try write(signedOut, if: isOurs)
        } catch {
            // The tokens must go even from a full disk, and that may make room for the e-mail.
            if let current = try? file.load(), isOurs(current), (try? file.file.erase()) != nil {
                known = nil
                save(nil) { $0 == nil }
            } else {
                run.report(error)
            }
        }
        return newer.map { .revocation(of: $0, at: api) } ?? .none
    }

    private func renew(_ ownToken: Secret) async throws -> Tokens {
        // A logout gives the lock up early, and by now it may be a later renewal's.
        defer { if !CurrentEffect.isGivenUp { renewalLock = nil } }
        switch readNews() {
        case nil: break
        case .ended: throw LoginError.sessionExpired
        case .renewed(let session):
            guard session.isDue(now: clock.now), let theirs = session.tokens.refresh else {
                return adopt(session)
            }
            (known, adoptedToken) = (SavedLogin(email: email, session: session), theirs)
        }
        let token = adoptedToken ?? ownToken
        let answer: Result<Tokens, any Error>
        do {
            answer = try await .success(api.refresh(refreshToken: token))
        } catch {
            answer = .failure(error)
        }
        return CurrentEffect.isGivenUp ? try answer.get() : try await conclude(answer, for: token)
    }

    /// Signing in and out takes no renewal lock, so there may be news again.
    private func conclude(_ answer: Result<Tokens, any Error>, for token: Secret) async throws
        -> Tokens
    {
        var (fresh, news) = (try? answer.get(), News?.none)
        if let tokens = fresh {
            fresh?.refresh = tokens.refresh ?? token
            save(fresh.map { Session(tokens: $0, issuedAt: clock.now) }) { current in
                news = self.news(in: current)
                return news == nil
            }
        } else {
            news = readNews()
        }
        switch news {
        case nil:
            if fresh != nil { adoptedToken = nil }
            return try fresh ?? answer.get()
        case .renewed(let session):
            return adopt(session)
        case .ended:
            if let fresh {
                CurrentEffect.restartTimeout()
                try? await api.logout(fresh)
            }
            throw LoginError.sessionExpired
        }
    }

    /// Another program's tokens, with the life that they have left.
    private func adopt(_ session: Session) -> Tokens {
        (known, adoptedToken) = (SavedLogin(email: email, session: session), nil)
        var tokens = session.tokens
        tokens.lifetime = tokens.lifetime.map { max(session.issuedAt + $0 - clock.now, .zero) }
        return tokens
    }

    private func readNews() -> News? {
        // If the file cannot be read, the save that follows says so.
        do { return try news(in: file.load()) } catch { return nil }
    }

    private func news(in current: SavedLogin?) -> News? {
        let (theirs, ours) = (current?.session?.tokens, known?.session?.tokens)
        let isSameUser =
            current.map { EmailAddress.key($0.email) } == known.map { EmailAddress.key($0.email) }
        if isSameUser, theirs?.access == ours?.access, theirs?.refresh == ours?.refresh {
            return nil
        }
        guard let current, let session = current.session,
            EmailAddress.key(current.email) == EmailAddress.key(email)
        else { return .ended }
        return .renewed(session)
    }

    private func save(_ session: Session?, if mayReplace: (SavedLogin?) -> Bool) {
        do {
            try write(SavedLogin(email: email, session: session), if: mayReplace)
        } catch {
            run.report(error)
        }
    }

    private func write(_ login: SavedLogin, if mayReplace: (SavedLogin?) -> Bool) throws {
        var isReplaced = false
        try file.update { current in
            isReplaced = mayReplace(current)
            return isReplaced ? login : nil
        }
        if isReplaced { known = login }
    }

    private func takeRenewalLock() async throws {
        // The program that holds it lives in real time, whatever this one's clock says.
        let deadline = ContinuousClock.now + Effect.requestTimeout
        while !CurrentEffect.isGivenUp {
            // Where no lock can be made, nothing can be saved either, and saving will say so.
            do { renewalLock = try file.file.tryLock(for: "renewal") } catch { return }
            if renewalLock != nil { return CurrentEffect.restartTimeout() }
            guard deadline > .now else { throw LoginError.timeout }
            // A prompt on the fake waits for effects to park; a script must wait for the answer.
            if run.isInteractive {
                try await clock.sleep(for: .milliseconds(20))
            } else {
                try await Task.sleep(for: .milliseconds(20))
            }
        }
        throw CancellationError()
    }
}

extension SharedSession: AuthAPI {
    func refresh(refreshToken: Secret) async throws -> Tokens {
        try await takeRenewalLock()
        // In virtual time only the script can bring the answer, so a signal must not wait for it.
        if clock.isVirtual { return try await renew(refreshToken) }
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
}
