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
        let read = { (state: Box) in
            path.reduce(state.open(as: State.self) as Any) {
                Mirror(reflecting: $0).descendant($1) ?? $0
            }
        }
        let argument = Argument<Value>.simple ?? .described
        // A property wrapper's storage goes by the name of its property.
        let words = path.filter { $0 != "wrappedValue" }.map { $0.drop { $0 == "_" } }
        return Field(
            erased: AnyField(
                words.isEmpty ? "state" : words.joined(separator: "."), argument: argument,
                showsChanges: true,
                isSaved: true, text: { argument.spell(read($0) as? Value ?? sample) },
                differs: { areDifferent(read($0), read($1)) }))
    }

    private init(erased: AnyField) {
        self.erased = erased
    }
}
