import Redux

/// One named value of a state. It serves `state`, `expect`, JSON, change lines, the timeline and
/// recordings.
public final class Field<State> {
    let name: String
    let isQuiet: Bool
    let isSaved: Bool
    /// The values that the field can have, as `expect` reads them.
    let parameter: Parameter
    /// Compares without spelling the values out, because every step asks.
    let differs: (State, State) -> Bool

    private let isFlag: Bool
    /// Not masked; `nil` if the field is absent just now.
    private let text: (State) -> String?
    /// A valid text, as the field itself would spell it.
    private let normalize: (String) -> String?

    /// Creates a field.
    ///
    /// - Parameters:
    ///   - name: One word.
    ///   - argument: How its values are spelled, if not as they print. A value that it leaves out
    ///     makes the field absent.
    ///   - isQuiet: Whether to leave it out of change lines, where something else says the same.
    ///   - isSaved: Whether `save` expects it. Not if a script could find another value.
    ///   - read: Its value in a state.
    @inlinable
    public convenience init<Value: Equatable>(
        _ name: String,
        argument: Argument<Value>? = nil,
        isQuiet: Bool = false,
        isSaved: Bool = true,
        read: @escaping (State) -> Value
    ) {
        self.init(
            name, argument: argument, isQuiet: isQuiet, isSaved: isSaved, read: read,
            differs: { read($0) != read($1) })
    }

    @usableFromInline
    init<Value>(
        _ name: String, argument: Argument<Value>?, isQuiet: Bool, isSaved: Bool,
        read: @escaping (State) -> Value, differs: @escaping (State, State) -> Bool
    ) {
        (self.name, self.isQuiet, self.isSaved, self.differs) = (name, isQuiet, isSaved, differs)
        isFlag = Value.self == Bool.self && argument == nil
        guard let argument = argument ?? .simple, var parameter = argument.parameters.first else {
            self.parameter = Argument.text("text").parameters[0]
            (text, normalize) = ({ spelling(of: read($0)) }, { $0 })
            return
        }
        parameter.isOptional = false
        self.parameter = parameter
        text = { argument.write(read($0))[0] }
        normalize = { argument.read([$0]).flatMap { argument.write($0)[0] } }
    }

    var column: Column { Column(name: name, isFlag: isFlag) }

    /// The value as it is shown, so masked if it is secret; `nil` if the field is absent just now.
    func value(in state: State) -> String? {
        text(state).map(parameter.mask)
    }

    /// Whether the field has `expected` as its value. A secret is compared byte for byte.
    func matches(_ expected: String, in state: State) -> Bool {
        guard let expected = normalize(expected), let actual = text(state) else { return false }
        return parameter.isSecret ? Secret(expected) == Secret(actual) : expected == actual
    }

    /// What a failed `expect` says; `nil` if it holds.
    func mismatch(_ expected: String, in state: State) throws(Failure) -> String? {
        if matches(expected, in: state) { return nil }
        guard let actual = value(in: state) else {
            throw Failure("expect \(name): there is no \(name) just now")
        }
        return parameter.isSecret
            ? "\(name) is not what was expected"
            : "expected \(name) to be \((normalize(expected) ?? expected).asArgument), but it is \(actual.asArgument)"
    }
}

/// How a field is printed.
struct Column {
    let name: String
    /// JSON writes a flag as a boolean, and everything else as a string.
    var isFlag: Bool = false
}
