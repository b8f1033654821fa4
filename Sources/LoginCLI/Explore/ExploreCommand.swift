import Console
import Login
import LoginExploration
import ReduxTesting

extension Subcommand {
    static var explore: Subcommand {
        Subcommand(
            "explore", "[OPTIONS]", "Try every order of taps, answers and timers",
            options: ExploreCommand.options, defaults: ExploreCommand()
        ) { command, operands, printer in
            guard operands.isEmpty else { throw Failure.usage("explore takes only options") }
            return await command.run(printer: printer)
        }
    }
}

/// `loginflow explore`: checks the rules, or finds the shortest way to a state.
@MainActor
package struct ExploreCommand {
    private static let defaultDepth: Int = 9

    private var depth: Int = defaultDepth
    private var goals: [Goal] = []

    package init() {}

    fileprivate static var options: [Option<ExploreCommand>] {
        [
            Option("--depth", .number("N"), "The most steps in a path (default: \(defaultDepth))") {
                $0.depth = $1
            },
            Option(
                name: "--find", valueName: "FIELD=VALUE",
                summary: "Print the shortest script that gets there; may be repeated"
            ) { command, text throws(Failure) in
                try command.goals.append(Goal(text))
            },
        ]
    }

    fileprivate func run(printer: Printer) async -> ExitStatus {
        guard !goals.isEmpty else {
            return await checkRules(printer: printer) { LoginWorld(clock: $0) }
        }
        // The shortest path that breaks "never there" is the shortest way there.
        let neverThere = Rule<LoginWorld>.always("") { world in
            !goals.allSatisfy { $0.isMet(in: world) }
        }
        let limits = Dictionary(goals.compactMap(\.countLimit), uniquingKeysWith: max)
        let explorer = Explorer(rules: [neverThere]) { LoginWorld(clock: $0, countLimits: limits) }
        let result = await search(explorer, printer: printer)
        guard case .broken(_, let path) = result.verdict else {
            printer.error("no such state was found. \(Self.coverage(of: result))")
            return .checkFailed
        }
        printer.show((script(for: path) + goals.map(\.expectation)).map { "\($0)" })
        return .success
    }

    package func checkRules(
        printer: Printer,
        makeWorld: @escaping @MainActor (EffectClock) -> LoginWorld
    ) async -> ExitStatus {
        let result = await search(
            Explorer(rules: LoginWorld.rules, makeApp: makeWorld), printer: printer)
        switch result.verdict {
        case .passed:
            printer.show([
                "All \(LoginWorld.rules.count) rules hold.", .prose(Self.coverage(of: result)),
            ])
            return .success
        case .neverHeld(let rules):
            for rule in rules {
                printer.error("this never happened: \(rule)")
            }
            printer.error("a greater --depth may get there. \(Self.coverage(of: result))")
        case .broken(let problem, let path), .stuck(let problem, let path):
            printer.show(
                (["# Broken at the end of this script: \(problem)"] + script(for: path)).map {
                    "\($0)"
                })
            printer.error("broken in \(path.count) steps: \(problem)")
        }
        return .checkFailed
    }

    private func search(_ explorer: Explorer<LoginWorld>, printer: Printer) async -> Exploration<
        Explorer<LoginWorld>.Step
    > {
        defer { printer.progress("") }
        var shown = (depth: 0, hundreds: 0)
        return await explorer.explore(depth: depth) { level, stateCount in
            guard shown != (level, stateCount / 100) else { return }
            shown = (level, stateCount / 100)
            printer.progress("depth \(level) of \(depth), \(stateCount) states")
        }
    }

    private static func coverage(of result: Exploration<some Sendable>) -> String {
        "Covered \(result.stateCount) states, and every path up to depth \(result.depth). "
            + (result.isComplete
                ? "The search is complete." : "The search is incomplete: longer paths exist.")
    }
}
