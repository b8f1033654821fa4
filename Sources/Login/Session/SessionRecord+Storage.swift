/// How a store's own change is merged with what other stores have done to the storage.
///
/// | Own | The storage has the same sign-in | An earlier one | A later one |
/// |---|---|---|---|
/// | A saved sign-in | Take its tokens | Nothing | Sign out |
/// | An unsaved sign-in | Write, unless it was renewed | Write | Sign out |
/// | An expiry | Write the mark, unless it was renewed | Nothing | Nothing |
/// | A logout | Write the mark | Write the mark | Nothing |
extension SessionRecord {
    /// Takes in what the storage holds, and returns what to write in its place, if anything.
    mutating func meet(_ stored: SavedLogin?, now: Duration) -> SavedLogin? {
        let previous = exchange(&seen, with: stored)
        if stored?.lease != previous?.lease { turn.leaseChangedAt = now }
        switch own {
        case .nothing:
            return nil

        case .signIn(let login, let isSaved):
            switch (login.relation(of: stored, after: previous, now: now), stored) {
            case (.same, let stored?):
                let wasRenewed = stored.session != nil && !stored.hasSameTokens(as: previous)
                return isSaved || wasRenewed
                    ? take(stored, after: previous, inPlaceOf: login, now: now)
                    : leasing(login, over: nil, now: now)
            case (.later, _):
                unwanted.add(login.session?.tokens)
                return forgetOwn()
            default:
                // A sign-in that was saved, and never seen in the storage, was dropped by it.
                return isSaved ? nil : leasing(login, over: nil, now: now)
            }

        case .expiry(let login):
            guard var ended = stored, login.hasSameTokens(as: stored) else { return forgetOwn() }
            // The id stays, so that a store with newer tokens can bring the sign-in back.
            ended.signInID = ended.identity
            ended.session = nil
            ended.signedOutAt = now
            ended.lease = nil
            return ended

        case .logout(var login, let time):
            guard login.relation(of: stored, after: previous, now: now) != .later else {
                return forgetOwn()
            }
            if let session = stored?.session, !login.hasSameTokens(as: stored) {
                unwanted.add(session.tokens)
                // If the write fails, the next try must not revoke these tokens again.
                login.session = session
                own = .logout(login, at: time)
            }
            var ended = SavedLogin(
                email: login.email.isEmpty ? stored?.email ?? "" : login.email, session: nil)
            ended.signedOutAt = time
            return ended
        }
    }

    /// What to write over damaged bytes, which hold nothing that the store has not seen.
    mutating func repair(now: Duration) -> SavedLogin? {
        meet(seen, now: now) ?? signIn
    }

    /// What to write over a storage that cannot be read, and so may hold anything. Only a sign-in
    /// that has just happened is sure to be the latest.
    func brandNewSignIn(now: Duration) -> SavedLogin? {
        guard case .signIn(let login, isSaved: false) = own, let start = login.signedInAt,
            now - start < .seconds(1), !login.hasSameIdentity(as: seen)
        else { return nil }
        return login
    }

    /// `wasKept` is false for a storage that drops tokens, as when the user is not to be remembered.
    mutating func didSave(_ written: SavedLogin, wasKept: Bool) {
        let replaced = exchange(&seen, with: wasKept ? written : nil)
        guard let login = signIn else {
            own = .nothing
            return
        }
        own = .signIn(login, isSaved: true)
        if !login.isCopy(of: replaced) { unwanted.add(replaced?.session?.tokens) }
    }

    /// Takes the stored copy of this store's sign-in, and returns it if it needs another lease, or
    /// lacks what this store's profile has given.
    private mutating func take(
        _ stored: SavedLogin, after previous: SavedLogin?, inPlaceOf login: SavedLogin,
        now: Duration
    )
        -> SavedLogin?
    {
        guard stored.session != nil else { return forgetOwn() }
        if !stored.hasSameTokens(as: login) { turn.step = .idle }
        var taken = stored
        if taken.email.isEmpty { taken.email = login.email }
        if stored.user == nil || stored.user == previous?.user {
            taken.session?.tokens.user = login.user ?? stored.user
        }
        let updated = leasing(taken, over: stored.lease, now: now)
        taken.signInID = stored.identity
        taken.lease = nil
        own = .signIn(taken, isSaved: true)
        return updated == stored ? nil : updated
    }

    private mutating func leasing(_ login: SavedLogin, over lease: Lease?, now: Duration)
        -> SavedLogin
    {
        var login = login
        login.lease = turn.advance(past: lease, now: now)
        return login
    }

    /// Gives way to the storage, so there is nothing to write.
    private mutating func forgetOwn() -> SavedLogin? {
        own = .nothing
        turn.step = .idle
        return nil
    }
}
