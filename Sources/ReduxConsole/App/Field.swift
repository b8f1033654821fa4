/// One named value of a state. It serves `state`, `expect`, JSON, change lines, the timeline and
/// recordings.
public struct Field<State> {
    let erased: AnyField

    /// What `expect` calls it.
    public var name: String { erased.name }

    /// Creates a field.
    ///
    /// - Parameters:
    ///   - name: One word.
    ///   - argument: How its values are spelled, if not as they print. A value that it leaves out
    ///     makes the field absent.
    ///   - showsChanges: Whether change lines have it. Not if another field says the same.
    ///   - isSaved: Whether `save` expects it. Not if a script could find another value.
    ///   - read: Its value in a state.
    public init<Value: Equatable>(
        _ name: String,
        argument: Argument<Value>? = nil,
        showsChanges: Bool = true,
        isSaved: Bool = true,
        read: @escaping (State) -> Value
    ) {
        let argument = argument ?? .simple ?? .described
        erased = AnyField(
            name, argument: argument, showsChanges: showsChanges, isSaved: isSaved,
            text: { [spell = argument.spell] in spell(read($0.open())) },
            differs: { read($0.open()) != read($1.open()) })
    }
}
