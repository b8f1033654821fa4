import Redux

/// All that the console knows of one action. Parsing, help, completion, masking, the history,
/// recording, replay and the explorer's moves come from it.
public final class Row<State, Action: Equatable> {
    /// As change lines, JSON and recordings call it.
    let name: String
    /// `nil` if the action has no payload.
    let payloadType: Any.Type?
    /// Empty too if the payload's type needs an argument, and has none.
    let parameters: [Parameter]
    let action: (Texts) -> Action?
    /// The texts of `part`, if this row makes the action of it.
    let texts: (_ part: Any, Action) -> Texts?

    /// Only for an action that can be typed, like the three below.
    private(set) var command: (word: String, summary: String)?
    /// The payloads that `explore` tries.
    private(set) var samples: [Texts] = []
    private(set) var undo: ((State) -> Action)?
    private(set) var refusal: ((State, Texts) throws -> String?)?

    private init(
        name: String, parameters: [Parameter], payloadType: Any.Type?,
        action: @escaping (Texts) -> Action?, texts: @escaping (Any, Action) -> Texts?
    ) {
        (self.name, self.parameters, self.payloadType) = (name, parameters, payloadType)
        (self.action, self.texts) = (action, texts)
    }

    /// An action that only the app sends. It is recorded under `name`.
    public static func event(_ name: String, _ action: Action) -> Row {
        Row(
            name: name, parameters: [], payloadType: nil, action: { _ in action },
            texts: { $1 == action ? [] : nil })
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
            name: name, parameters: argument?.parameters ?? [], payloadType: Value.self,
            action: { argument?.read($0).map(makeAction) },
            texts: { part, action in
                guard let value = part as? Value, makeAction(value) == action else { return nil }
                return argument?.write(value)
            })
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
        (row.command, row.samples, row.undo) = ((word, summary), [[]], undo)
        row.refusal = refusal.map { refusal in { state, _ in refusal(state) } }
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
        (row.command, row.undo) = ((word, summary), undo)
        row.samples = samples?.map(argument.write) ?? argument.suggested
        row.refusal = refusal.map { refusal in
            { state, texts in try argument.read(texts).flatMap { try refusal(state, $0) } }
        }
        return row
    }

    func spelling(_ texts: Texts) -> Spelling {
        Spelling(name: name, parameters: parameters, texts: texts)
    }
}
