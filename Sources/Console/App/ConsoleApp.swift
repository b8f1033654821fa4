import Redux

/// A store that can be run as a line program. The console supplies the prompt, scripts, `expect`,
/// `wait`, JSON, undo, the timeline, recordings and replay.
///
/// The static members describe the app. An instance holds the services of one run.
@MainActor
package protocol ConsoleApp: Sendable {
    associatedtype State: Equatable
    associatedtype Action: RecordableAction
    associatedtype Settings: AppSettings

    /// The program's name, which recordings carry too.
    static var name: String { get }
    static var summary: String { get }
    /// The name of the prompt's history file, in the state folder.
    static var historyName: String { get }
    static var initialState: State { get }
    static var reducer: Reducer<State, Action> { get }
    static var fields: [Field<State>] { get }
    /// Values for `expect` that are not part of the state.
    static var probes: [Field<Self>] { get }
    static var commands: [Command<Instruction<Self>>] { get }
    static var subcommands: [Subcommand] { get }

    /// Requests that the end of a run need not wait for.
    static var dispensableEffects: [EffectID] { get }

    /// The label of the prompt.
    static func prompt(for state: State) -> (label: String, tint: Tint)
    /// The picture that the `state` command shows above the fields.
    static func view(of state: State, theme: Theme) -> [Line]
    /// What to tell a person after a step, below its change line.
    static func announcement(of action: Action, from old: State, to new: State, theme: Theme)
        -> [Line]
    /// Why the reducer will ignore a command's action; `nil` if it applies.
    static func refusal(of action: Action, in state: State) -> String?
    /// Whether `action` is an edit that applies in `state`, and so can be undone.
    static func isEdit(_ action: Action, in state: State) -> Bool
    /// The action that takes an edit back, or makes it again, by putting back its part of `state`.
    static func restoration(of state: State) -> Action?
    /// Puts stand-ins for the secrets into a state that the timeline will keep.
    static func maskSecrets(in state: inout State)
    /// What Ctrl-C on an empty line dispatches, if anything is running.
    static func interruption(in state: State) -> Action?
    /// What to suggest for a line that is like no command, if the state awaits one thing.
    static func nextStep(in state: State) -> String?
    /// Roughly how many bytes of text a state holds, so that the past can be kept within bounds.
    static func size(of state: State) -> Int
    /// The action as `--log` shows it.
    static func logLine(for action: Action) -> String

    init(settings: Settings, host: Host) throws

    /// ``Host/simulatedClock``, or a real clock if the app talks to the real world.
    var clock: EffectClock { get }
    var middleware: [Middleware<State, Action>] { get }
    /// Dispatched before the first command.
    var launchAction: Action? { get }
    var greeting: [Line] { get }
    /// Whether simulated time must pass before a script's next line, to bring an answer.
    var isAnswerOnItsWay: Bool { get }

    /// What is wrong just now, for a failed `expect` to add.
    func problems(in state: State) -> [String]
    /// What `state` shows of the present besides the fields.
    func details(of state: State) -> [(name: String, value: String)]
}

extension ConsoleApp {
    package static var probes: [Field<Self>] { [] }
    package static var subcommands: [Subcommand] { [] }
    package static var dispensableEffects: [EffectID] { [] }
    package static func isEdit(_: Action, in _: State) -> Bool { false }
    package static func restoration(of _: State) -> Action? { nil }
    package static func maskSecrets(in _: inout State) {}
    package static func interruption(in _: State) -> Action? { nil }
    package static func logLine(for action: Action) -> String { action.name }
    package static func nextStep(in _: State) -> String? { nil }
    package static func size(of _: State) -> Int { 0 }
    package var isAnswerOnItsWay: Bool { false }
    package func problems(in _: State) -> [String] { [] }
    package func details(of _: State) -> [(name: String, value: String)] { [] }
}
