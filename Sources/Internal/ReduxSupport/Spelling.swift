/// A value as it prints, but with no names of modules or types, and the same on every run.
package func spelling(of value: Any) -> String {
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
            guard let label = child.label, !label.hasPrefix(".") else { return text }
            // Without brackets, the fields of a struct would run on into those of its parent.
            let inner = Mirror(reflecting: child.value)
            let hasFields =
                inner.displayStyle == .struct && !inner.children.isEmpty
                && !(child.value is any CustomStringConvertible)
            return "\(label): " + (hasFields ? "(\(text))" : text)
        }.joined(separator: ", ")
    default:
        return "\(value)"
    }
}
