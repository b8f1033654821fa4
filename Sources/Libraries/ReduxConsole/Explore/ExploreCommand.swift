import LineEditor
import Redux
import ReduxSupport
import ReduxTesting

/// `explore`: checks the rules, or finds the shortest way to a state.
@MainActor
package final class ExploreCommand<State: Equatable, Action: Equatable & Sendable> {
    private let app: ConsoleApp<State, Action>
    private let printer: Printer
    private let defaultDepth = 9
    private var depth: Int?
    package private(set) var faults: Int?
    private var goalTexts: [String] = []
    private var goals: [Goal<State>] = []
    /// The commands that the search leaves out.
    private var untried: [String] = []
    private var diagramField: String?
    private var diagram: StateDiagram<State>?
    /// The lines that every script starts with, and those that hold its requests.
    private var opening: (prelude: [String], holds: [String]) = ([], [])

    init(app: ConsoleApp<State, Action>, printer: Printer) {
        self.app = app
        self.printer = printer
    }

    var subcommand: Subcommand {
        let options = [
            Option(
                "--depth", .number("n"), "The most steps in a path (default: \(defaultDepth))"
            ) { self.depth = $0 },
            Option(
                "--faults", .number("n"), "Paths of any length, in which at most N things go wrong"
            ) { self.faults = $0 },
            Option(
                "--find", .text("field=value"),
                "Print the shortest script that gets there; may be repeated"
            ) {
                self.goalTexts.append($0)
            },
            Option("--diagram", .text("field"), "Print a Mermaid state diagram of a field's values")
            {
                self.diagramField = $0
            },
        ]
        return Subcommand(
            name: "explore", operands: "[OPTIONS]",
            summary: "Try every order of taps, answers and timers",
            options: options, run: run)
    }

    /// Whether there is a budget of faults, which leaves room for more kinds of step.
    package var countsFaults: Bool { faults != nil }

    /// Whether the search looks for a state, instead of checking the rules.
    package var hasGoals: Bool { !goals.isEmpty }

    private func run(_ operands: [String]) async throws -> ExitStatus {
        guard operands.isEmpty else { throw ConsoleError.usage("explore takes only options") }
        // The interpreter is never started. Making it checks the commands, and shows the fakes.
        let sample = try Interpreter(app, for: .exploration, printer: printer)
        let fakes = sample.run.fakes.map(\.name)
        opening = (sample.run.prelude, fakes.map { "fake hold \($0)" })
        untried = sample.run.commands.map(\.name)
        goals = try goalTexts.map { try Goal($0, fields: app.fields, fakes: fakes) }
        diagram = try diagramField.map { try StateDiagram(of: $0, among: app.fields) }
        guard diagram == nil || goals.isEmpty else {
            throw ConsoleError.usage("--diagram and --find do not go together")
        }
        if let search = app.search { return try await search(self) }
        return try await search { launched, _ in launched }
    }

    /// Searches the launched app, with its table's moves and its stubs' answers.
    ///
    /// - Parameters:
    ///   - words: The commands whose moves `wrap` makes in its own way.
    ///   - wrap: Adds moves, answers and rules to a fresh app.
    package func search<App: ScriptedApp>(
        leaving words: [String] = [],
        wrap: @escaping (StubbedApp<State, Action>, Run<State, Action>) throws -> App
    ) async throws -> ExitStatus where App.State == State, App.Action == Action {
        let rows = app.actions.filter { $0.typing.map { !words.contains($0.word) } ?? false }
        for case let typing? in rows.map(\.typing) where typing.lacksSamples {
            throw ConsoleError.mistake(
                "explore cannot try `\(typing.word)`; give its row values in `trying:`, or [] to leave it out"
            )
        }
        untried += rows.compactMap(\.typing).filter(\.samples.isEmpty).map(\.word)
        let moves = try rows.flatMap { row in
            try row.typing?.samples.map(row.action(spelled:)) ?? []
        }
        let actions = moves.map(\.action)
        let makeApp = { [self] (clock: EffectClock) in
            try launch(on: clock, moves: actions, wrap: wrap)
        }
        let sample = try makeApp(.virtual())
        let checksRules = goals.isEmpty && diagram == nil
        guard !checksRules || !sample.searchRules.isEmpty else {
            throw ConsoleError.usage(
                "\(app.name) has no rules to check; look for a state with --find")
        }
        // The shortest path that breaks "never there" is the shortest way there.
        let neverThere = Rule<App>.always("") { [goals] app in
            goals.isEmpty || !goals.allSatisfy { $0.isMet(in: app.store.state, fakes: app.fakes) }
        }
        var launchError: (any Error)?
        var explorer = Explorer(rules: checksRules ? sample.searchRules : [neverThere]) { clock in
            do { return try makeApp(clock) } catch {
                // The sample is on another clock, which ends the search.
                launchError = error
                return sample
            }
        }
        if let diagram {
            explorer.onChange = { [self] action, old, new in
                diagram.add(from: old, to: new) { action.map(name(of:)) }
            }
        }
        let result = await run(explorer)
        if let launchError { throw launchError }
        return report(result, ruleCount: sample.searchRules.count) { step in
            sample.lines(for: step) { action in moves.first { $0.action == action }?.line ?? "" }
        }
    }

    private func launch<App>(
        on clock: EffectClock, moves: [Action],
        wrap: (StubbedApp<State, Action>, Run<State, Action>) throws -> App
    ) throws -> App {
        let run = Run<State, Action>(
            for: .exploration, printer: printer, clock: clock, initialState: app.initialState)
        defer { run.end() }
        let feature = try run.launch(app)
        let store = Store(initialState: run.initialState, feature: feature, clock: run.clock)
        run.send = { [weak store] in store?.dispatch($0) }
        let launched = StubbedApp(store, holding: run.stubs, moves: moves, rules: app.rules) {
            [goals, fakes = run.fakes] in
            goals.isEmpty ? AnyHashable(0) : goals.map { $0.progress(fakes: fakes) }
        }
        return try wrap(launched, run)
    }

    private func report<Step>(
        _ result: Exploration<Step>, ruleCount: Int, lines: (Step) -> [String]
    ) -> ExitStatus {
        func show(_ path: [Step], comment: String? = nil, ending: [String] = []) {
            // With everything held, only the script decides what is answered and when time passes.
            let start =
                (comment.map { ["# \($0)"] } ?? []) + opening.prelude
                + (path.isEmpty ? [] : opening.holds)
            printer.show((start + path.flatMap(lines) + ending).map(Line.verbatim))
        }
        switch result.verdict {
        case .passed where diagram != nil:
            let lines = (diagram?.lines ?? []) + ["    %% \(result.coverage)"]
            printer.show(lines.map(Line.verbatim))
            return .success
        case .passed where goals.isEmpty:
            let verdict: Line =
                ruleCount == 1 ? "The rule holds." : "All \(ruleCount) rules hold."
            printer.show([verdict, "\(result.coverage)"] + omission)
            return .success
        case .passed:
            printer.error("no such state was found. \(result.coverage)")
            omission.forEach(printer.log)
        case .broken(_, let path) where !goals.isEmpty:
            show(path, ending: goals.map(\.expectation))
            return .success
        case .neverHeld(let rules):
            for rule in rules {
                printer.error("this never happened: \(rule)")
            }
            printer.error(
                "a greater \(result.isComplete ? "--faults" : "--depth") may get there. \(result.coverage)"
            )
        case .broken(let problem, let path):
            show(path, comment: "Broken at the end of this script: \(problem)")
            printer.error(
                "broken in \(path.count) \(path.count == 1 ? "step" : "steps"): \(problem)")
        case .stuck(let reason, let path):
            show(path, comment: "The search is stuck at the end of this script.")
            printer.error("stuck: \(reason)")
        }
        return .checkFailed
    }

    private func run<App>(_ explorer: Explorer<App>) async -> Exploration<Explorer<App>.Step> {
        defer { printer.progress("") }
        var explorer = explorer
        // Without a budget of faults, such waits would make the states triple at each step.
        explorer.stopsBeforeTimers = faults != nil
        let limit = depth ?? (faults == nil ? defaultDepth : nil)
        var shown = (depth: 0, hundreds: 0)
        return await explorer.explore(faults: faults ?? .max, depth: limit) {
            level, stateCount in
            Signals.checkIn {
                if Signals.isExitPending { stop(atDepth: level, stateCount: stateCount) }
                guard shown != (level, stateCount / 100) else { return }
                shown = (level, stateCount / 100)
                printer.progress(
                    "depth \(level)\(limit.map { " of \($0)" } ?? ""), \(stateCount) states")
            }
        }
    }

    private func name(of action: Any) -> String {
        (action as? Action).flatMap { try? ActionEncoder(app.actions).encode($0).name }
            ?? spelling(of: action)
    }

    private func stop(atDepth depth: Int, stateCount: Int) -> Never {
        printer.progress("")
        printer.error(
            "interrupted. Covered \(stateCount) states, and every path up to depth \(depth - 1). The search is incomplete."
        )
        Signals.exit(ExitStatus.checkFailed.rawValue)
    }

    private var omission: [Line] {
        (faults == nil
            ? ["Rarer steps, such as a move just before a timer, are left to --faults N."] : [])
            + (untried.isEmpty
                ? [] : ["These commands were not tried: \(untried.joined(separator: ", "))."])
    }
}
