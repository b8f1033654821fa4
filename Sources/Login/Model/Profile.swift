/// What the server knows of a user. A server need not tell any of it.
public struct Profile: Hashable, Sendable {
    /// The name to greet the user by.
    public var name: String?
    /// The e-mail that the server has on record.
    public var email: String?
    /// The user's age in years.
    public var age: Int?
    /// The user that it describes, if the server said.
    public var user: User?

    /// Creates a profile.
    public init(name: String? = nil, email: String? = nil, age: Int? = nil, user: User? = nil) {
        self.name = name
        self.email = email
        self.age = age
        self.user = user
    }
}
