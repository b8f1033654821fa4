/// One line for each field in which two values differ. It reads them through their mirrors, so a
/// `Secret` stays masked.
func differences(expected: Any, actual: Any, at path: String) -> [String] {
    if areEqual(expected, actual) { return [] }
    let left = Mirror(reflecting: expected)
    let right = Mirror(reflecting: actual)
    let inner = (isOpaque(expected) ? [] : pairedChildren(left, right)).flatMap {
        name, expected, actual in
        differences(expected: expected, actual: actual, at: path + name)
    }
    if !inner.isEmpty { return inner }
    let wanted = describe(expected)
    let found = describe(actual)
    let note = wanted == found ? " (they print alike, but differ)" : ""
    return ["\(path): expected \(wanted), found \(found)\(note)"]
}

/// Whether a value's description says more than its fields do, as a `Duration`'s or a `Date`'s does.
private func isOpaque(_ value: Any) -> Bool {
    let type = type(of: value)
    return type == Duration.self || String(reflecting: type).hasPrefix("Foundation")
}

private func areEqual(_ left: Any, _ right: Any) -> Bool {
    func compare<Value: Equatable>(_ left: Value) -> Bool { left == right as? Value }
    if let left = left as? any Equatable { return compare(left) }
    // Tuples, such as an enum's payload, are not `Equatable`.
    let pairs = pairedChildren(Mirror(reflecting: left), Mirror(reflecting: right))
    return pairs.isEmpty ? describe(left) == describe(right) : pairs.allSatisfy { areEqual($1, $2) }
}

/// The children that correspond, each with its step in the path; none if the shapes differ.
private func pairedChildren(_ left: Mirror, _ right: Mirror) -> [(String, Any, Any)] {
    if left.displayStyle == .dictionary { return pairedEntries(left, right) }
    guard left.displayStyle != .set, left.children.map(\.label) == right.children.map(\.label)
    else { return [] }
    return zip(left.children, right.children).enumerated().map { index, pair in
        let label = pair.0.label.map { $0.hasPrefix(".") ? $0 : ".\($0)" } ?? "[\(index)]"
        return (left.displayStyle == .optional ? "" : label, pair.0.value, pair.1.value)
    }
}

private func pairedEntries(_ left: Mirror, _ right: Mirror) -> [(String, Any, Any)] {
    func entries(_ mirror: Mirror) -> [String: Any] {
        let pairs = mirror.children.compactMap { $0.value as? (key: Any, value: Any) }
        return Dictionary(pairs.map { (describe($0.key), $0.value) }) { first, _ in first }
    }
    let expected = entries(left)
    let actual = entries(right)
    let missing = Never?.none as Any
    return Set(expected.keys).union(actual.keys).sorted().map { key in
        ("[\(key)]", expected[key] ?? missing, actual[key] ?? missing)
    }
}

private func describe(_ value: Any) -> String {
    let mirror = Mirror(reflecting: value)
    if mirror.displayStyle == .optional {
        return mirror.children.first.map { describe($0.value) } ?? "nil"
    }
    return (value as? any CustomDebugStringConvertible)?.debugDescription ?? "\(value)"
}
