/// Which sign-in a saved login belongs to. The e-mail decides nothing, since two accounts can have
/// the same one.
extension SavedLogin {
    /// What the login in a storage is to a store's own sign-in.
    enum Relation: Hashable {
        /// The same sign-in, perhaps with other tokens or with none.
        case same
        /// Something from before the store's sign-in, which that sign-in replaces.
        case earlier
        /// Something that has replaced the store's sign-in.
        case later
    }

    /// What `stored` is to this sign-in. `previous` is what the storage held at the read before.
    func relation(of stored: SavedLogin?, after previous: SavedLogin?, now: Duration) -> Relation {
        if isCopy(of: stored) { return .same }
        // A sign-in that the storage once held, and no longer does, is over.
        if hasSameIdentity(as: previous) { return .later }
        // Clocks differ, so a date counts only if it fits a change that this store has seen happen.
        guard let signedInAt, let date = stored?.date, date != previous?.date else {
            return .earlier
        }
        return signedInAt < date && date <= now ? .later : .earlier
    }

    /// Whether the login has neither tokens nor the mark of an ending, and so tells of no sign-in.
    var isBlank: Bool { session == nil && signedOutAt == nil }

    /// When the user last acted: by signing in, or by signing out. An expiry is no act of the user's.
    var date: Duration? { identity == nil ? signedOutAt : signedInAt }

    var user: User? { session?.tokens.user }

    /// The id of its sign-in. For tokens that were stored without one, every store derives the same.
    var identity: String? {
        isBlank ? nil : signInID ?? session.map { Self.derivedID(for: $0.tokens) }
    }

    func hasSameIdentity(as other: SavedLogin?) -> Bool {
        identity != nil && identity == other?.identity
    }

    func hasSameTokens(as other: SavedLogin?) -> Bool {
        session?.tokens.hasSameSecrets(as: other?.session?.tokens) == true
    }

    /// Equal tokens count too: a storage may have lost the id, and some servers give each sign-in of
    /// a user the same tokens.
    func isCopy(of other: SavedLogin?) -> Bool {
        hasSameIdentity(as: other) || hasSameTokens(as: other)
    }

    /// The access token's FNV-1a hash. `Hasher` would give each process a different one.
    private static func derivedID(for tokens: Tokens) -> String {
        let hash = tokens.access.reveal().utf8.reduce(0xCBF2_9CE4_8422_2325 as UInt64) {
            ($0 ^ UInt64($1)) &* 0x100_0000_01B3
        }
        return String(hash, radix: 36)
    }
}
