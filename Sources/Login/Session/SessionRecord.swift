/// What one store knows of its sign-in and of the storage, and the decisions that follow.
///
/// The record is a pure value, which reads no clock and does nothing. A ``SessionKeeper`` tells it what has
/// happened, and does what it returns.
struct SessionRecord: Hashable {
    /// The last thing that happened in this store, and so the one thing that may need saving.
    enum Own: Hashable {
        case nothing
        case signIn(SavedLogin, isSaved: Bool)
        /// The server has refused these tokens, and the storage has not heard of that.
        case expiry(SavedLogin)
        /// The user has signed out, and the storage has not heard of that.
        case logout(SavedLogin, at: Duration)
    }

    var own = Own.nothing
    /// What the storage held when it was last read or written.
    var seen: SavedLogin?
    /// How many times in a row the storage has failed.
    var storageFailures = 0
    var turn: RenewalTurn
    var unwanted = UnwantedTokens()

    /// This store's sign-in, with its newest tokens.
    var signIn: SavedLogin? {
        if case .signIn(let login, _) = own { login } else { nil }
    }

    var hasUnsavedEnding: Bool { own != .nothing && signIn == nil }

    func holds(_ tokens: Tokens) -> Bool {
        tokens.hasSameSecrets(as: signIn?.session?.tokens)
    }

    /// Turns false when the sign-in ends or gets other tokens than those of `start`.
    func isRenewing(_ start: SavedLogin) -> Bool {
        turn.step != .idle && start.hasSameTokens(as: signIn)
    }

    // MARK: What happens in this store

    /// A session that came from the storage joins the sign-in there. Any other is a new sign-in.
    mutating func begin(_ session: Session, email: String, newID: String, now: Duration) {
        // How a renewal is going means nothing to another store.
        var login = SavedLogin(
            email: email, session: Session(tokens: session.tokens, issuedAt: session.issuedAt))
        let isRestored = login.session == seen?.session
        login.signInID = isRestored ? seen?.identity : newID
        login.signedInAt = isRestored ? seen?.date : now
        if !holds(session.tokens) { turn.step = .idle }
        own = .signIn(login, isSaved: isRestored)
    }

    /// Takes the answer to a renewal of `spent`. The answer is unwanted if the store has moved on
    /// from those tokens, and it ends the sign-in if it is another user's.
    mutating func renew(_ spent: SavedLogin, by answer: Session) {
        guard let old = spent.session?.tokens else { return }
        let tokens = old.renewed(by: answer.tokens)
        guard var login = signIn, holds(old) else { return unwanted.add(tokens) }
        turn.step = .idle
        if tokens.isOfOtherUser(than: old) {
            unwanted.add(tokens)
            expire()
        } else {
            login.session = Session(tokens: tokens, issuedAt: answer.issuedAt)
            own = .signIn(login, isSaved: false)
        }
    }

    /// Takes the e-mail and the user that a profile has given.
    mutating func learn(email: String, user: User?) {
        guard case .signIn(var login, let isSaved) = own else { return }
        if login.email.isEmpty { login.email = email }
        login.session?.tokens.user = user
        own = .signIn(login, isSaved: isSaved)
    }

    mutating func logOut(now: Duration) {
        guard let login = signIn else { return }
        own = .logout(login, at: now)
        turn.step = .idle
        unwanted.add(login.session?.tokens)
    }

    mutating func expire() {
        guard let login = signIn else { return }
        // A sign-in that never reached the storage must still end the one that it replaced.
        own =
            login.isCopy(of: seen) ? .expiry(login) : .logout(login, at: login.signedInAt ?? .zero)
        turn.step = .idle
    }

    /// A logout counts even if the storage, and so the sign-in, could not be read.
    mutating func logOutUnread(now: Duration) {
        guard own == .nothing else { return logOut(now: now) }
        var unknown = SavedLogin(email: "", session: nil)
        unknown.signedInAt = now
        own = .logout(unknown, at: now)
    }

    // MARK: What the keeper must do

    /// Returns the tokens to revoke now.
    mutating func beginRevocations(now: Duration) -> [Tokens] {
        guard !unwanted.entries.isEmpty else { return [] }
        let present = own == .nothing ? seen : signIn
        return unwanted.beginRevocations(sparing: present?.session?.tokens, now: now)
    }

    /// Whether the storage holds a refresh token that this store is spending, or has spent.
    var mustKeepOthersWaiting: Bool {
        guard seen != nil, case .signIn(let login, let isSaved) = own else { return false }
        return login.hasSameIdentity(as: seen) && (turn.isSending || !isSaved)
    }

    /// How long until the keeper must sync unasked, if at all.
    func timeUntilSync(now: Duration) -> Duration? {
        var wait = unwanted.timeUntilRetry(now: now)
        func sync(within limit: Duration) { wait = min(wait ?? limit, limit) }
        if mustKeepOthersWaiting, turn.step != .sending(hasLock: true) {
            sync(within: RenewalTurn.heartbeat)
        }
        // Someone may be waiting for the storage, so its back-off is shorter than the server's.
        if storageFailures > 0 {
            sync(within: .backoff(afterFailures: storageFailures, in: .seconds(1) ... .seconds(30)))
        }
        // Nothing else would tell a store with no sign-in that the stored one has ended.
        if unwanted.hasDueEntries, signIn == nil { sync(within: .seconds(300)) }
        return wait
    }
}
