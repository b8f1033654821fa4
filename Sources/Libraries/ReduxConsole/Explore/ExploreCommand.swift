import LineEditor
import Redux
import ReduxSupport
import ReduxTesting

/// `explore`: checks the rules, or finds the shortest way to a state.
@MainActor
package final class ExploreCommand<State: Equatable, Action: Equatable & Sendable> {
    let app: ConsoleApp<State, Action>
    let printer: Printer

    private let defaultDepth = 9
    private var depth: Int?
    private var faults: Int?
    private var goalTexts: [String] = []
    private var goals: [Goal<State>] = []
    private var diagramField: String?
    private(set) var diagram: StateDiagram<State>?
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

    var plan: SearchPlan<Action> {
        let moves = app.actions.flatMap { row in
            (row.typing?.samples ?? []).compactMap { try? row.action(spelled: $0) }
        }
        return SearchPlan(
            moves: moves.map { ($0.line ?? "", $0.action) }, countsFaults: faults != nil,
            hasGoals: !goals.isEmpty,
            countLimits: Dictionary(goals.compactMap(\.countLimit), uniquingKeysWith: max))
    }

    private func run(_ operands: [String]) async throws -> ExitStatus {
        guard operands.isEmpty else { throw ConsoleError.usage("explore takes only options") }
        // The interpreter is never started. Making it checks the commands, and shows the fakes.
        let sample = try Interpreter(app, context: RunContext(for: .exploration, printer: printer))
        let fakes = sample.context.fakes.map(\.name)
        opening = (sample.run.prelude, fakes.map { "fake hold \($0)" })
        goals = try goalTexts.map { try Goal($0, fields: app.fields, fakes: fakes) }
        diagram = try diagramField.map { try StateDiagram(of: $0, among: app.fields) }
        guard diagram == nil || goals.isEmpty else {
            throw ConsoleError.usage("--diagram and --find do not go together")
        }
        guard let search = app.search else {
            return try await searchLaunchedApp(
                rules: { $0 }, lines: { $1($0) }, makeWorld: { app, _, _ in app })
        }
        return try await search(self)
    }

    func search<World: Explorable>(
        rules: [Rule<World>],
        lines: (Explorer<World>.Step) -> [String],
        requestCount: @escaping (World, String) -> Int,
        makeWorld: @escaping @MainActor (EffectClock, SearchPlan<Action>) -> World
    ) async -> ExitStatus where World.State == State {
        // The shortest path that breaks "never there" is the shortest way there.
        let neverThere = Rule<World>.always("") { [goals] world in
            !goals.allSatisfy { $0.isMet(in: world.store.state) { requestCount(world, $0) } }
        }
        let plan = plan
        let checksRules = goals.isEmpty && diagram == nil
        let goalRules = goals.isEmpty ? [] : [neverThere]
        var explorer = Explorer(rules: checksRules ? rules : goalRules) { makeWorld($0, plan) }
        if let diagram {
            explorer.onChange = { [self] action, old, new in
                diagram.add(from: old, to: new) { action.map(name(of:)) }
            }
        }
        let result = await run(explorer)

        func show(_ path: [Explorer<World>.Step], comment: String? = nil, ending: [String] = []) {
            let steps = path.flatMap { step in
                if case .wait(let duration) = step {
                    ["wait \(duration.script)"]
                } else {
                    lines(step)
                }
            }
            // With everything held, only the script decides what is answered and when time passes.
            let start =
                (comment.map { ["# \($0)"] } ?? []) + opening.prelude
                + (path.isEmpty ? [] : opening.holds)
            printer.show((start + steps + ending).map(Line.verbatim))
        }
        switch result.verdict {
        case .passed where diagram != nil:
            let lines = (diagram?.lines ?? []) + ["    %% \(coverage(of: result))"]
            printer.show(lines.map(Line.verbatim))
            return .success
        case .passed where goals.isEmpty:
            let verdict: Line =
                rules.count == 1 ? "The rule holds." : "All \(rules.count) rules hold."
            printer.show([verdict, "\(coverage(of: result))"] + omission)
            return .success
        case .passed:
            printer.error("no such state was found. \(coverage(of: result))")
            omission.forEach(printer.log)
        case .broken(_, let path) where !goals.isEmpty:
            show(path, ending: goals.map(\.expectation))
            return .success
        case .neverHeld(let rules):
            for rule in rules {
                printer.error("this never happened: \(rule)")
            }
            printer.error(
                "a greater \(result.isComplete ? "--faults" : "--depth") may get there. \(coverage(of: result))"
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

    private func run<World>(_ explorer: Explorer<World>) async -> Exploration<Explorer<World>.Step>
    {
        defer { printer.progress("") }
        var explorer = explorer
        // Without a budget of faults, such waits would make the states triple at each step.
        explorer.stopsBeforeTimers = faults != nil
        let limit = depth ?? (faults == nil ? defaultDepth : nil)
        var shown = (depth: 0, hundreds: 0)
        return await explorer.explore(faults: faults ?? .max, depth: limit ?? 200) {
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

    /// A world of the app's own may have actions that the table does not know.
    private func name(of action: Any) -> String {
        (action as? Action).flatMap { try? app.actions.encode($0).name } ?? spelling(of: action)
    }

    private func stop(atDepth depth: Int, stateCount: Int) -> Never {
        printer.progress("")
        printer.error(
            "interrupted. Covered \(stateCount) states, and every path up to depth \(depth - 1). The search is incomplete."
        )
        Signals.exit(ExitStatus.checkFailed.rawValue)
    }

    private var omission: [Line] {
        faults == nil
            ? ["Rarer steps, such as a move just before a timer, are left to --faults N."]
            : []
    }

    private func coverage(of result: Exploration<some Sendable>) -> String {
        let budget = faults.map { " with at most \($0) \($0 == 1 ? "fault" : "faults")" } ?? ""
        let covered = "Covered \(result.stateCount) states, and every path"
        if result.isComplete { return "\(covered) of any length\(budget). The search is complete." }
        return
            "\(covered) up to depth \(result.depth)\(budget). The search is incomplete: longer paths exist."
    }
}
