import Redux
import ReduxSupport

extension Field {
    /// One field for each stored property, and `a.b` for those of a plain struct inside.
    static func storedProperties(of state: State) -> [Field] {
        func fields(of value: Any, at path: [String]) -> [Field] {
            let mirror = Mirror(reflecting: value)
            guard mirror.displayStyle == .struct, !mirror.children.isEmpty,
                path.isEmpty || !(value is any CustomStringConvertible)
            else { return [field(like: value, at: path)] }
            let inner = mirror.children.flatMap {
                fields(of: $0.value, at: path + [$0.label ?? ""])
            }
            for field in inner {
                field.format.enclosingTypes.insert(mirror.subjectType, at: 0)
            }
            return inner
        }
        return fields(of: state, at: [])
    }

    private static func field<Value>(like sample: Value, at path: [String]) -> Field {
        func read(_ state: State) -> Any {
            path.reduce(state as Any) { Mirror(reflecting: $0).descendant($1) ?? $0 }
        }
        let argument = Argument<Value>.simple ?? .described
        // A property wrapper's storage goes by the name of its property.
        let words = path.filter { $0 != "wrappedValue" }.map { $0.drop { $0 == "_" } }
        return Field(
            format: FieldFormat(
                words.isEmpty ? "state" : words.joined(separator: "."), argument: argument),
            text: { argument.spell(read($0) as? Value ?? sample) },
            differs: { areDifferent(read($0), read($1)) })
    }
}

/// It uses `==` where it can, because two different secrets are spelled alike.
private func areDifferent(_ left: Any, _ right: Any) -> Bool {
    func differs<Value: Equatable>(_ left: Value) -> Bool { left != right as? Value }
    return (left as? any Equatable).map { differs($0) }
        ?? (spelling(of: left) != spelling(of: right))
}

/// It does not look inside an object, which is a service and not something that was typed.
func holdsSecret(_ value: Any) -> Bool {
    let mirror = Mirror(reflecting: value)
    return value is Secret
        || (mirror.displayStyle != .class && mirror.children.contains { holdsSecret($0.value) })
}
