/// Any value, as something to compare. Two are equal only if the values cannot be told apart, so
/// whatever cannot be looked into, such as a closure, equals nothing else.
indirect enum Fingerprint: Hashable {
    case value(AnyHashable)
    case parts(type: ObjectIdentifier, labels: [String?], [Fingerprint])
    case unordered(Set<Fingerprint>)
    case incomparable(Identity)

    final class Identity: Hashable {
        static func == (left: Identity, right: Identity) -> Bool { left === right }

        func hash(into hasher: inout Hasher) {
            hasher.combine(ObjectIdentifier(self))
        }
    }

    /// Values of the `wholeType` are compared by `==`.
    init(_ value: Any, wholeType: Any.Type? = nil) {
        self.init(value, inside: [], wholeType: wholeType)
    }

    /// It looks inside before it trusts `==`, which often compares only an id.
    private init(_ value: Any, inside objects: [ObjectIdentifier], wholeType: Any.Type?) {
        // Reflection is slow, and shows nothing of these that `==` does not.
        let kind = Swift.type(of: value)
        if kind == wholeType || kind == String.self || kind == Bool.self || kind == Int.self,
            let value = value as? any Hashable
        {
            self = .value(AnyHashable(value))
            return
        }
        let mirror = Mirror(reflecting: value)
        let type = ObjectIdentifier(mirror.subjectType)
        func parts(inside objects: [ObjectIdentifier]) -> Fingerprint {
            let children = sequence(first: mirror) { $0.superclassMirror }.flatMap(\.children)
            return .parts(
                type: type, labels: children.map(\.label),
                children.map { Fingerprint($0.value, inside: objects, wholeType: wholeType) })
        }
        // A mirror of the type's own may leave anything out, as a `Secret`'s does.
        let isPlain = !(value is any CustomReflectable)
        switch mirror.displayStyle {
        case .dictionary, .set:
            self = .unordered(
                Set(
                    mirror.children.map {
                        Fingerprint($0.value, inside: objects, wholeType: wholeType)
                    }))
        case .optional, .collection, .tuple:
            self = parts(inside: objects)
        case .enum where isPlain && mirror.children.isEmpty:
            self = .parts(type: type, labels: [Self.nameOfCase(value)], [])
        case .struct where isPlain, .enum where isPlain:
            self = parts(inside: objects)
        case .class where isPlain && !mirror.children.isEmpty && objects.count < 4:
            let object = ObjectIdentifier(value as AnyObject)
            self =
                objects.firstIndex(of: object).map { .value($0) }
                ?? parts(inside: objects + [object])
        default:
            self = Self.leaf(value)
        }
    }

    private static func leaf(_ value: Any) -> Fingerprint {
        guard let hashable = value as? any Hashable else { return .incomparable(Identity()) }
        let leaf = AnyHashable(hashable)
        // A NaN does not equal itself, so it is compared by its description.
        return .value(leaf == leaf ? leaf : "\(value)")
    }

    /// A description of the type's own may be the same for two cases, but their bytes are not.
    private static func nameOfCase(_ value: some Any) -> String {
        let isDescribed =
            value is any CustomStringConvertible || value is any CustomDebugStringConvertible
        func bytes(of value: some Any) -> String { withUnsafeBytes(of: value) { "\(Array($0))" } }
        return isDescribed ? bytes(of: value) : "\(value)"
    }
}
