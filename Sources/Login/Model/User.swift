/// The person that a server has issued tokens to.
public struct User: Hashable, Sendable {
    /// The server's own id for the user. Unlike an e-mail, it is never another user's.
    public var id: String

    /// Creates a user.
    public init(id: String) {
        self.id = id
    }
}
