#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// The person that a server has issued tokens to, and what the server says of them.
///
/// ```swift
/// struct Claims: Decodable { let roles: [String] }
///
/// let user = User(id: "42", claims: #"{"roles": ["admin"]}"#)
/// let isAdmin = try user.claims(as: Claims.self).roles.contains("admin")
/// ```
public struct User: Hashable, Sendable {
    /// The server's own id for the user. Unlike an e-mail, it is never another user's.
    public var id: String
    let claimsJSON: String

    /// Creates a user. `claims` is the text of a JSON object.
    public init(id: String, claims: String = "{}") {
        self.id = id
        claimsJSON = claims
    }

    /// Decodes what the server has said of the user, such as their roles, into a type of your own.
    public func claims<Claims: Decodable>(as type: Claims.Type) throws -> Claims {
        try JSONDecoder().decode(type, from: Data(claimsJSON.utf8))
    }

    /// Ids are compared byte for byte, since Swift takes different Unicode spellings as equal.
    package func isSamePerson(as other: User) -> Bool {
        id.utf8.elementsEqual(other.id.utf8)
    }
}
