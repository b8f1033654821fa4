import Redux

/// A ``ConsoleApp``, whatever its types.
@MainActor
final class AnyApp {
    let name: String
    let summary: String
    let version: String
    let historyFile: String
    let options: [Option]
    let checkOptions: (_ scriptCount: Int) throws -> Void
    let table: Table
    let fields: [AnyField]
    let prompt: (Box) -> (label: String, tint: Tint)
    let view: (Box, Theme) -> [Line]
    let hint: (Box) -> String?
    let interruption: Box?
    /// The name of an *always* rule that a state breaks; `nil` if there are no rules.
    let brokenRule: ((Box) -> String?)?
    let engine: Engine
    let launch: (Host) throws -> Launch

    init<State, Action>(_ app: ConsoleApp<State, Action>, engine: Engine) throws(ConsoleError) {
        (name, summary, version, historyFile) = (
            app.name, app.summary, app.version, app.historyFile
        )
        (options, checkOptions, self.engine) = (app.options, app.checkOptions, engine)
        table = try Table(app.actions.map(\.erased)) { $0.open(as: Action.self) }
        fields = app.fields.map(\.erased)
        prompt = { app.prompt($0.open()) }
        view = { app.view($0.open(), $1) }
        hint = { app.hint($0.open()) }
        interruption = app.interruption.map(Box.of)
        brokenRule =
            app.rules.isEmpty
            ? nil : { state in app.rules.first { $0.isBroken(in: state.open()) }?.name }
        launch = { host in
            let run = Run<State, Action>(host: host, initialState: app.initialState)
            return try Launch(of: run, feature: app.launch(run), engine: engine)
        }
        try fields.map(\.name).requireDistinctWords(of: "fields")
        if let option = options.first(where: { !$0.name.hasPrefix("--") || $0.name.contains("=") })
        {
            throw .mistake("the option `\(option.name)` must start with --, and have no =")
        }
        try RunSettings().options(adding: options).map(\.name).requireDistinctWords(of: "options")
    }
}
