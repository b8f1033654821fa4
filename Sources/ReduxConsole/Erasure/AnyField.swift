import Redux

/// A ``Field``, whatever its types.
final class AnyField {
    let name: String
    let showsChanges: Bool
    let isSaved: Bool
    /// The values that the field can have, as `expect` reads them.
    let parameter: Parameter
    /// Compares without spelling the values out, because every step asks.
    let differs: (Box, Box) -> Bool

    private let isFlag: Bool
    /// Not masked; `nil` if the field is absent just now.
    private let text: (Box) -> String?
    /// A valid text, as the field itself would spell it.
    private let normalize: (String) -> String

    init<Value>(
        _ name: String, argument: Argument<Value>, showsChanges: Bool, isSaved: Bool,
        text: @escaping (Box) -> String?, differs: @escaping (Box, Box) -> Bool
    ) {
        (self.name, self.showsChanges, self.isSaved, self.text, self.differs) = (
            name, showsChanges, isSaved, text, differs
        )
        let parameters = argument.changing { $0.isOptional = false }.parameters
        parameter = parameters[0]
        isFlag = Value.self == Bool.self && parameter.suggestions("") == ["true", "false"]
        normalize = { text in
            argument.read(parameters.map { _ in text }).flatMap(argument.spell) ?? text
        }
    }

    var column: Column { Column(name: name, isFlag: isFlag) }

    /// The value as it is shown, so masked if it is secret; `nil` if the field is absent just now.
    func value(in state: Box) -> String? {
        parameter.isSecret ? text(state).map(parameter.mask) : text(state)
    }

    /// Whether the field has `expected` as its value. A secret is compared byte for byte.
    func matches(_ expected: String, in state: Box) -> Bool {
        guard let actual = text(state) else { return false }
        let expected = normalize(expected)
        return parameter.isSecret ? Secret(expected) == Secret(actual) : expected == actual
    }

    /// What a failed `expect` says; `nil` if it holds.
    func mismatch(_ expected: String, in state: Box) throws(ConsoleError) -> String? {
        if matches(expected, in: state) { return nil }
        guard let actual = value(in: state) else {
            throw ConsoleError("expect \(name): there is no \(name) just now")
        }
        return parameter.isSecret
            ? "\(name) is not what was expected"
            : "expected \(name) to be \(normalize(expected).asArgument), but it is \(actual.asArgument)"
    }
}

/// How a field is printed.
struct Column {
    let name: String
    /// JSON writes a flag as a boolean, and everything else as a string.
    var isFlag = false
}
