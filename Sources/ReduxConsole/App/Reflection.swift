import Redux

extension Field {
    /// One field for each stored property, and `a.b` for those of a plain struct inside.
    static func storedProperties(of state: State) -> [Field] {
        func fields(of value: Any, at path: [String]) -> [Field] {
            let mirror = Mirror(reflecting: value)
            guard mirror.displayStyle == .struct, !mirror.children.isEmpty,
                path.isEmpty || !(value is any CustomStringConvertible)
            else { return [field(like: value, at: path)] }
            return mirror.children.flatMap { fields(of: $0.value, at: path + [$0.label ?? ""]) }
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

/// A value as it prints, but with no names of modules or types, and the same on every run.
func spelling(of value: Any) -> String {
    spelling(of: value, objects: 0)
}

/// `objects` counts those that the value is inside, since they may form a cycle.
private func spelling(of value: Any, objects: Int) -> String {
    let mirror = Mirror(reflecting: value)
    let objects = objects + (mirror.displayStyle == .class ? 1 : 0)
    var parts: [String] { mirror.children.map { spelling(of: $0.value, objects: objects) } }
    switch mirror.displayStyle {
    case .optional:
        return parts.first ?? "none"
    case .collection:
        return "[\(parts.joined(separator: ", "))]"
    case .set:
        return "[\(parts.sorted().joined(separator: ", "))]"
    case .dictionary:
        let pairs = mirror.children.map { pair in
            Mirror(reflecting: pair.value).children.map { spelling(of: $0.value, objects: objects) }
                .joined(
                    separator: ": ")
        }
        return "[\(pairs.sorted().joined(separator: ", "))]"
    case _ where value is any CustomStringConvertible || mirror.children.isEmpty:
        return "\(value)"
    case .enum:
        return "\(mirror.children.first?.label ?? "")(\(parts.joined()))"
    case .struct,
        .tuple,
        .class where objects < 3:
        return zip(mirror.children, parts).map { child, text in
            child.label.flatMap { $0.hasPrefix(".") ? nil : "\($0): \(text)" } ?? text
        }.joined(separator: ", ")
    default:
        return "\(value)"
    }
}

/// It does not look inside an object, which is a service and not something that was typed.
func holdsSecret(_ value: Any) -> Bool {
    let mirror = Mirror(reflecting: value)
    return value is Secret
        || (mirror.displayStyle != .class && mirror.children.contains { holdsSecret($0.value) })
}
