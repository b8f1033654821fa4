/// Something that has happened to a store's session, and that its storage must learn of.
///
/// Other stores may have used the storage meanwhile, so each change looks at what is there.
enum StorageChange {
    /// `isNew` is false for a session that the app has handed in.
    case signIn(SavedLogin, isNew: Bool)
    case renewal(SavedLogin, of: SavedLogin)
    /// The profile has given the e-mail.
    case email(SavedLogin)
    /// The server has refused these tokens.
    case expiry(SavedLogin)
    case logout(SavedLogin)
    /// The logout of a store that has not been able to read the storage.
    case unreadLogout(at: Duration)

    /// Changes `stored`, and returns any tokens that nobody would otherwise revoke.
    func apply(to stored: inout SavedLogin?) -> Tokens? {
        let old = stored
        switch self {
        case .signIn(let login, let isNew):
            guard isNew || !login.isOfSameUser(as: old) || !login.isOlder(than: old) else {
                return nil
            }
            stored = login
            stored?.signedInAt = login.session?.issuedAt
            // A session that was handed in may descend from the old one, and would end with it.
            return isNew ? old?.tokens(besides: login) : nil

        case .renewal(let login, let spent):
            let isSameSignIn = login.isOfSameSignIn(as: old)
            // If another store has found the spent tokens refused, these bring the session back.
            guard spent.hasSameTokens(as: old) || isSameSignIn && old?.session == nil else {
                return isSameSignIn ? nil : login.tokens(besides: old)
            }
            stored = login
            stored?.signedInAt = old?.signedInAt
            return nil

        case .email(let login):
            if login.isOfSameUser(as: old) { stored?.email = login.email }
            return nil

        case .expiry(let login):
            guard login.hasSameTokens(as: old) else { return nil }
            stored?.session = nil
            stored?.leasedUntil = nil
            return nil

        case .logout(let login):
            guard old == nil || login.isOfSameUser(as: old) else { return nil }
            stored = SavedLogin(email: login.email, session: nil)
            return login.hasSameTokens(as: old) ? nil : old?.session?.tokens

        case .unreadLogout(let time):
            guard let old, old.signedInAt ?? time <= time else { return nil }
            stored = SavedLogin(email: old.email, session: nil)
            return old.session?.tokens
        }
    }
}

extension SavedLogin {
    /// Some servers renew the refresh token and keep the access token, so both are compared.
    func hasSameTokens(as other: SavedLogin?) -> Bool {
        guard let mine = session?.tokens, let theirs = other?.session?.tokens else { return false }
        return mine.access == theirs.access && mine.refresh == theirs.refresh
    }

    /// A login that has no e-mail is known only by its sign-in.
    func isOfSameUser(as other: SavedLogin?) -> Bool {
        isOfSameSignIn(as: other) || hasSameTokens(as: other)
            || !email.isEmpty && EmailAddress.key(email) == other.map { EmailAddress.key($0.email) }
    }

    fileprivate func isOfSameSignIn(as other: SavedLogin?) -> Bool {
        signInID != nil && signInID == other?.signInID
    }

    fileprivate func isOlder(than other: SavedLogin?) -> Bool {
        guard let mine = session?.issuedAt, let theirs = other?.session?.issuedAt else {
            return false
        }
        return mine < theirs
    }

    /// Some servers give each sign-in of a user the same token, which must go on working.
    fileprivate func tokens(besides other: SavedLogin?) -> Tokens? {
        session?.tokens.access == other?.session?.tokens.access ? nil : session?.tokens
    }
}
