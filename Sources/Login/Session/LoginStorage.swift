/// What outlasts a run of the app.
public struct SavedLogin: Hashable, Sendable {
    /// The e-mail of the user who signed in last.
    public var email: String
    /// The user's session, unless it has ended.
    public var session: Session?
    /// Tells one sign-in from another, however often their tokens are renewed.
    var signInID: String?
    var signedInAt: Duration?
    /// Marks the end of a sign-in, which a storage that merely drops tokens never shows.
    var signedOutAt: Duration?
    var lease: Lease?

    /// Creates a saved login.
    public init(email: String, session: Session?) {
        self.email = email
        self.session = session
    }
}

/// Keeps a login between runs: in a file, or in the keychain.
///
/// ```swift
/// final class MemoryStorage: LoginStorage {
///     private var bytes: [UInt8]?
///
///     func load() throws -> SavedLogin? { try bytes.map(SavedLogin.init(decoding:)) }
///     func save(_ login: SavedLogin) throws { bytes = try login.encoded() }
/// }
/// ```
///
/// Stores and processes can share one, as an app and its extension do. Only ``load()`` and
/// ``save(_:)`` are needed for that. Keep each ``SavedLogin`` whole, as its `encoded()` bytes do.
@MainActor
public protocol LoginStorage: Sendable {
    /// What was saved last, by any process, or `nil` if nothing was.
    func load() throws -> SavedLogin?

    /// Replaces what is saved.
    func save(_ login: SavedLogin) throws

    /// Saves what `change` makes of the saved login, unless that is `nil`. By default it loads and
    /// then saves. Implement it if you can keep other processes from coming between the two.
    func update(_ change: (SavedLogin?) -> SavedLogin?) throws

    /// Waits until no other process is renewing the tokens, and keeps them all from it until the
    /// result is freed. By default it returns `nil`, and the flow saves a lease with the login instead.
    ///
    /// Do not use a file lock on iOS, which kills an app that is suspended with one in a shared container.
    func lockRenewal() async throws -> AnyObject?
}

extension LoginStorage {
    /// Loads, and then saves.
    public func update(_ change: (SavedLogin?) -> SavedLogin?) throws {
        try change(load()).map(save)
    }

    /// Takes no lock.
    public func lockRenewal() -> AnyObject? { nil }
}
