import Console
import Login
import LoginTesting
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

    /// With them, the states would triple at each step.
    private static let omission: String =
        "Moves just before a timer, and answers to given-up requests, are left to --faults N."

    private var depth: Int?
    private var faults: Int?
    private var goals: [Goal] = []

    package init() {}

    fileprivate static var options: [Option<ExploreCommand>] {
        [
            Option("--depth", .number("N"), "The most steps in a path (default: \(defaultDepth))") {
                $0.depth = $1
            },
            Option(
                "--faults", .number("N"), "Paths of any length, in which at most N things go wrong"
            ) {
                $0.faults = $1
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
        var options = LoginWorld.Options()
        options.answersGivenUpRequests = faults != nil
        guard !goals.isEmpty else {
            return await checkRules(printer: printer) { [options] in
                LoginWorld(clock: $0, options: options)
            }
        }
        // The shortest path that breaks "never there" is the shortest way there.
        let neverThere = Rule<LoginWorld>.always("") { world in
            !goals.allSatisfy { $0.isMet(in: world) }
        }
        options.restoresSessions = false
        options.countLimits = Dictionary(goals.compactMap(\.countLimit), uniquingKeysWith: max)
        let explorer = Explorer(rules: [neverThere]) { [options] in
            LoginWorld(clock: $0, options: options)
        }
        let result = await search(explorer, printer: printer)
        guard case .broken(_, let path) = result.verdict else {
            printer.error("no such state was found. \(coverage(of: result))")
            if faults == nil { printer.log("\(Self.omission)") }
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
            printer.show(
                [
                    "All \(LoginWorld.rules.count) rules hold.", .prose(coverage(of: result)),
                ] + (faults == nil ? [.prose(Self.omission)] : []))
            return .success
        case .neverHeld(let rules):
            for rule in rules {
                printer.error("this never happened: \(rule)")
            }
            printer.error(
                "a greater \(result.isComplete ? "--faults" : "--depth") may get there. \(coverage(of: result))"
            )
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
        var explorer = explorer
        explorer.stopsBeforeTimers = faults != nil
        let limit = depth ?? (faults == nil ? Self.defaultDepth : nil)
        var shown = (depth: 0, hundreds: 0)
        return await explorer.explore(faults: faults ?? .max, depth: limit ?? .max) {
            level, stateCount in
            guard shown != (level, stateCount / 100) else { return }
            shown = (level, stateCount / 100)
            printer.progress(
                "depth \(level)\(limit.map { " of \($0)" } ?? ""), \(stateCount) states")
        }
    }

    private func coverage(of result: Exploration<some Sendable>) -> String {
        let budget = faults.map { " with at most \($0) \($0 == 1 ? "fault" : "faults")" } ?? ""
        let covered = "Covered \(result.stateCount) states, and every path"
        if result.isComplete { return "\(covered) of any length\(budget). The search is complete." }
        return
            "\(covered) up to depth \(result.depth)\(budget). The search is incomplete: longer paths exist."
    }
}
