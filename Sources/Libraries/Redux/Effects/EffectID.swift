/// Names an effect within one store or scope, so that it can be cancelled or replaced.
public struct EffectID: Hashable, Sendable, ExpressibleByStringInterpolation,
    CustomStringConvertible
{
    /// Who made an id. Ids of different owners differ even if their names are the same.
    package enum Owner: Sendable {
        case app
        /// One of this package's libraries, whose feature an app may combine with its own.
        case library
        /// A scope, which gives one id to all of its effects.
        case scope
    }

    /// The name.
    public let description: String
    package let owner: Owner
    /// The numbers of the scopes that it has been lifted out of, innermost first.
    private var scopes: [Int] = []

    /// An id such as `"search"` or `"download \(file)"`.
    public init(stringLiteral name: String) {
        self.init(name, owner: .app)
    }

    package init(_ name: String, owner: Owner) {
        description = name
        self.owner = owner
    }

    /// Hashes the name and the scope.
    public func hash(into hasher: inout Hasher) {
        hasher.combine(description)
        hasher.combine(scopes)
    }

    /// The id that every effect in a scope has.
    static func everything(in scope: Int) -> EffectID {
        EffectID("", owner: .scope).within(scope)
    }

    /// The id as its own feature spelled it.
    package var unscoped: EffectID { EffectID(description, owner: owner) }

    func within(_ scope: Int) -> EffectID {
        var id = self
        id.scopes.append(scope)
        return id
    }
}
