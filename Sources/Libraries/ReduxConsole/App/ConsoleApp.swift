@_exported import Redux
@_exported import ReduxTesting

/// A Redux app as a line program. Fill in ``actions``, and call ``main()``; all else has a default.
///
/// ```swift
/// var app = ConsoleApp<Int, Int>("counter", state: 0) { _ in
///     Feature(reducer: Reducer { count, step in count += step })
/// }
/// app.actions = [.command("add", { $0 }, "Add a number", trying: [1])]
/// app.main()
/// ```
@MainActor
public struct ConsoleApp<State: Equatable, Action: Equatable & Sendable> {
    /// One row for each action.
    public var actions: [Row<State, Action>] = []
    /// What `state`, `expect`, JSON and recordings show. By default, the stored properties.
    public var fields: [Field<State>] {
        get { ownFields ?? Field.storedProperties(of: initialState) }
        set { ownFields = newValue }
    }

    /// What `explore` checks. Scripts and the prompt check the *always* rules after each line.
    public var rules: [Rule<State>] = []

    /// The first line of `--help`.
    public var summary: String
    /// What `--version` shows.
    public var version: String
    /// Where the prompt's history is kept, under `$XDG_STATE_HOME`. By default, `NAME/history`.
    public var historyFile: String
    /// The app's own options, which are applied before any run is launched.
    public var options: [Option] = []
    /// Throws if the options do not go together, or not with this many scripts.
    package var checkOptions: (_ scriptCount: Int) throws -> Void = { _ in }

    /// The label of the prompt. By default, that of an included app, or else the app's name.
    public var prompt: (State) -> (label: String, tint: Tint) {
        get { ownPrompt ?? { [name] _ in (name, .cyan) } }
        set { ownPrompt = newValue }
    }

    /// The picture that the `state` command shows above the fields.
    public var view: (State, Theme) -> [Line] = { _, _ in [] }
    /// What to tell a person after a step, below its change line.
    public var announcement: (Action, _ old: State, _ new: State, Theme) -> [Line] = { _, _, _, _ in
        []
    }

    /// What to suggest for a line that is like no command, if the state awaits one thing.
    package var hint: (State) -> String? = { _ in nil }
    /// Takes the secrets out of a state that the timeline will keep in memory. Output masks them anyway.
    package var redact: (inout State) -> Void = { _ in }
    /// The action of a command that Ctrl-C on an empty line stands for, unless its row refuses it.
    public var interruption: Action?

    let name: String
    let initialState: State
    /// Searches an app that brings more than its table has, as the login does. It wraps the launched
    /// app by calling ``ExploreCommand/search(leaving:wrap:)``.
    package var search: ((ExploreCommand<State, Action>) async throws -> ExitStatus)?
    /// Whether the app is the login alone. The login does no real work on its fake, so a script may be run again.
    package var runsOnlyLibraryCode = false
    var makeFeature: (Run<State, Action>) throws -> Feature<State, Action>
    /// Each adds one included app. They run last, so that ``include(_:state:action:embed:)`` may be
    /// called before or after the app's own properties are set.
    var inclusions: [(inout ConsoleApp) throws -> Void] = []
    var ownPrompt: ((State) -> (label: String, tint: Tint))?
    /// Reflection would be a quarter of the start-up, so the default is made only if it is used.
    private var ownFields: [Field<State>]?

    /// Describes an app.
    ///
    /// - Parameters:
    ///   - name: The program's name, which recordings carry too.
    ///   - state: The initial state.
    ///   - launch: Makes the app's services and its feature afresh: for the prompt, each script and
    ///     each path that `explore` tries; and, to look at only, for `--help` and `replay`.
    public init(
        _ name: String,
        state: State,
        launch: @escaping (Run<State, Action>) throws -> Feature<State, Action>
    ) {
        self.name = name
        initialState = state
        makeFeature = launch
        summary = "A Redux app that you can type, script, rewind and search."
        version = "0.0.0"
        historyFile = "\(name)/history"
    }

    /// This app with its fields worked out and its included apps merged in, if its programmer has
    /// made none of the usual mistakes.
    func validated() throws -> ConsoleApp {
        var app = self
        app.ownFields = fields
        // Each puts its own things first, so the last one goes first here.
        for include in exchange(&app.inclusions, with: []).reversed() {
            try include(&app)
        }
        try app.actions.validate()
        try app.fields.map(\.name).requireDistinctWords(of: "fields")
        for option in app.options where !option.name.hasPrefix("--") || option.name.contains("=") {
            throw ConsoleError.mistake(
                "the option `\(option.name)` must start with --, and have no =")
        }
        try CommandLineOptions().all(adding: app.options).map(\.name).requireDistinctWords(
            of: "options")
        return app
    }

    /// The words of the rows that can be typed.
    package var commandWords: [String] { actions.compactMap { $0.typing?.word } }

    /// Calls the app's launch closure, and returns the feature for the run's store.
    func launch(_ run: Run<State, Action>) throws -> Feature<State, Action> {
        let feature = try makeFeature(run)
        let earlyActions = run.earlyActions.map { action in
            Middleware<State, Action>.onStart { _ in .send(action) }
        }
        return Feature(reducer: feature.reducer, middleware: feature.middleware + earlyActions)
    }
}
