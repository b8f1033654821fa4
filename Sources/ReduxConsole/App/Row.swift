import Redux

/// All that the console knows of one action. Parsing, help, completion, masking, the history,
/// recording, replay and the explorer's moves come from it.
public struct Row<State, Action: Equatable> {
    let erased: AnyRow

    init(_ erased: AnyRow) {
        self.erased = erased
    }

    /// An action that only the app sends. It is recorded under `name`.
    public static func event(_ name: String, _ action: Action) -> Row {
        Row(
            AnyRow(
                name: name, parameters: [], payloadType: nil,
                action: { [box = Box.of(action)] _ in box },
                texts: { $1.open() == action ? [] : nil }))
    }

    /// An action with a payload, that only the app sends.
    ///
    /// - Parameters:
    ///   - name: What it is recorded as.
    ///   - makeAction: Its case, or a function that wraps the payload in several.
    ///   - argument: How the payload is spelled, unless its type has a default.
    /// - Returns: The row.
    public static func event<Value>(
        _ name: String, _ makeAction: @escaping (Value) -> Action, argument: Argument<Value>? = nil
    ) -> Row {
        let argument = argument ?? .standard
        return Row(
            AnyRow(
                name: name, parameters: argument?.parameters ?? [], payloadType: Value.self,
                vet: argument?.vet,
                action: { [read = argument?.read] texts in read?(texts).map { .of(makeAction($0)) }
                },
                texts: { [write = argument?.write] part, action in
                    guard let value = part as? Value, makeAction(value) == action.open() else {
                        return nil
                    }
                    return write?(value)
                }))
    }

    /// An action that is typed as one word.
    ///
    /// - Parameters:
    ///   - word: The command.
    ///   - action: What it dispatches.
    ///   - summary: Its line of help.
    ///   - name: What it is recorded as; by default, its word.
    ///   - undo: Makes it an edit: the action that puts back what it changes of a state.
    ///   - refusal: Why the reducer will ignore it in a state, if it will. It is dispatched all the
    ///     same. By default a notice says so when nothing has changed.
    /// - Returns: The row.
    public static func command(
        _ word: String,
        _ action: Action,
        _ summary: String,
        named name: String? = nil,
        undo: ((State) -> Action)? = nil,
        refusal: ((State) -> String?)? = nil
    ) -> Row {
        let row = event(name ?? word, action)
        row.erased.makeCommand(
            word, summary, samples: [[]], undo: undo.map { undo in { .of(undo($0.open())) } },
            refusal: refusal.map { refusal in { state, _ in refusal(state.open()) } })
        return row
    }

    /// An action that is typed as a word and a value.
    ///
    /// - Parameters:
    ///   - word: The command.
    ///   - makeAction: Its case, or a function that wraps the value in several.
    ///   - summary: Its line of help.
    ///   - name: What it is recorded as; by default, its word.
    ///   - argument: How the value is spelled, unless its type has a default.
    ///   - samples: The values that `explore` tries; by default, those that the argument suggests.
    ///   - undo: Makes it an edit: the action that puts back what it changes of a state.
    ///   - refusal: Why the reducer will ignore it in a state, if it will. If it throws, the line is
    ///     bad, and nothing is dispatched.
    /// - Returns: The row.
    public static func command<Value>(
        _ word: String,
        _ makeAction: @escaping (Value) -> Action,
        _ summary: String,
        named name: String? = nil,
        argument: Argument<Value>? = nil,
        trying samples: [Value]? = nil,
        undo: ((State) -> Action)? = nil,
        refusal: ((State, Value) throws -> String?)? = nil
    ) -> Row {
        guard let argument = argument ?? .standard else { return event(name ?? word, makeAction) }
        let row = event(name ?? word, makeAction, argument: argument)
        row.erased.makeCommand(
            word, summary, samples: samples?.map(argument.write) ?? argument.suggested,
            undo: undo.map { undo in { .of(undo($0.open())) } },
            refusal: refusal.map { [read = argument.read] refusal in
                { state, texts in try read(texts).flatMap { try refusal(state.open(), $0) } }
            })
        return row
    }
}
