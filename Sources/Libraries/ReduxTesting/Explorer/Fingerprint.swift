/// Any value, as something to compare. Two are equal only if the values cannot be told apart, so
/// whatever cannot be looked into, such as a closure, equals nothing else.
package indirect enum Fingerprint: Hashable {
    /// Gives the fingerprint of a value that is not to be looked into, or else `nil`.
    package typealias Substitution = (Any) -> Fingerprint?

    case flag(Bool)
    case number(Int)
    case text(String)
    case value(AnyHashable)
    case parts(type: ObjectIdentifier, labels: [String?], [Fingerprint])
    case unordered(Set<Fingerprint>)
    case incomparable(Identity)

    package final class Identity: Hashable {
        package static func == (left: Identity, right: Identity) -> Bool { left === right }

        package func hash(into hasher: inout Hasher) {
            hasher.combine(ObjectIdentifier(self))
        }
    }

    init(_ value: Any, substituting substitute: Substitution = { _ in nil }) {
        self.init(value, inside: [], substitute)
    }

    /// Looks inside a value before trusting `==`, which often compares only an id.
    private init(_ value: Any, inside objects: [ObjectIdentifier], _ substitute: Substitution) {
        if let plain = substitute(value) ?? Self.plain(value) {
            self = plain
            return
        }
        let mirror = Mirror(reflecting: value)
        let type = ObjectIdentifier(mirror.subjectType)
        func parts(inside objects: [ObjectIdentifier]) -> Fingerprint {
            var labels: [String?] = []
            var parts: [Fingerprint] = []
            for mirror in sequence(first: mirror, next: \.superclassMirror) {
                for child in mirror.children {
                    // The type says what a struct's labels are.
                    if mirror.displayStyle != .struct { labels.append(child.label) }
                    parts.append(Fingerprint(child.value, inside: objects, substitute))
                }
            }
            return .parts(type: type, labels: labels, parts)
        }
        // A mirror of the type's own may leave anything out, as a `Secret`'s does.
        let isPlain = !(value is any CustomReflectable)
        switch mirror.displayStyle {
        case .dictionary, .set:
            self = .unordered(
                Set(
                    mirror.children.map {
                        Fingerprint($0.value, inside: objects, substitute)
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

    /// Reflection is slow, and shows nothing of these types that `==` does not.
    private static func plain(_ value: Any) -> Fingerprint? {
        let type = Swift.type(of: value)
        if type == String.self { return (value as? String).map(text) }
        if type == Int.self { return (value as? Int).map(number) }
        return type == Bool.self ? (value as? Bool).map(flag) : nil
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
