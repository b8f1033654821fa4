/// What outlasts a run of the app.
public struct SavedLogin: Hashable, Sendable {
    /// The e-mail of the user who signed in last.
    public var email: String
    /// Their session, unless it has ended.
    public var session: Session?

    /// Creates a saved login.
    public init(email: String, session: Session?) {
        self.email = email
        self.session = session
    }
}

/// Keeps a login between runs: in a file, or in the keychain.
@MainActor
public protocol LoginStorage: Sendable {
    /// What was saved last, or `nil` if nothing was.
    func load() throws -> SavedLogin?

    /// Replaces what is saved.
    func save(_ login: SavedLogin) throws
}
