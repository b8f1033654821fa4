/// Names an effect within one store or scope, so that it can be cancelled or replaced.
public struct EffectID: Hashable, Sendable, ExpressibleByStringInterpolation,
    CustomStringConvertible
{
    /// The name.
    public let description: String
    /// The scopes that it has been lifted out of, innermost first.
    private var scopes: [Int] = []
    /// Worked out once, because hashing text is slow and every effect is looked up several times.
    private var digest: Int

    /// An id such as `"search"` or `"download \(file)"`.
    public init(stringLiteral name: String) {
        description = name
        digest = name.hashValue
    }

    /// Hashes the name and the scope.
    public func hash(into hasher: inout Hasher) {
        hasher.combine(digest)
    }

    /// The id that everything in a scope has. No name can spell it.
    static func whole(_ scope: Int) -> EffectID {
        ("" as EffectID).within(0).within(scope)
    }

    var isOfWholeScope: Bool { scopes.first == 0 }

    func within(_ scope: Int) -> EffectID {
        var id = self
        id.scopes.append(scope)
        id.digest = digest &* 31 &+ scope
        return id
    }
}
