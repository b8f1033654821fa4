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

    init(_ value: Any) {
        if let hashable = value as? any Hashable {
            self = .value(AnyHashable(hashable))
            return
        }
        let mirror = Mirror(reflecting: value)
        let type = ObjectIdentifier(mirror.subjectType)
        let children = mirror.children.lazy.map { Fingerprint($0.value) }
        switch mirror.displayStyle {
        case .dictionary, .set:
            self = .unordered(Set(children))
        case .enum where mirror.children.isEmpty:
            self = .parts(type: type, labels: [Self.nameOfCase(value)], [])
        case .optional, .collection, .tuple,
            .struct where !(value is any CustomReflectable),
            .enum where !(value is any CustomReflectable):
            self = .parts(type: type, labels: mirror.children.map(\.label), Array(children))
        default:
            self = .incomparable(Identity())
        }
    }

    /// A description of the type's own may be the same for two cases, but their bytes are not.
    private static func nameOfCase(_ value: some Any) -> String {
        let isDescribed =
            value is any CustomStringConvertible || value is any CustomDebugStringConvertible
        func bytes(of value: some Any) -> String { withUnsafeBytes(of: value) { "\(Array($0))" } }
        return isDescribed ? bytes(of: value) : "\(value)"
    }
}
