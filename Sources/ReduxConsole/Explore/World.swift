import Redux
import ReduxTesting

/// What one `explore` command asks of the world that it searches.
public struct SearchPlan<Action> {
    /// What the table offers to try: each action, and the line that dispatches it.
    public let moves: [(line: String, action: Action)]
    /// Whether there is a budget of faults, which leaves room for more kinds of step.
    public let countsFaults: Bool
    /// Whether it looks for a state, instead of checking the rules.
    public let hasGoals: Bool
    /// Request counts up to these must tell situations apart, by the names of their stubs.
    public let countLimits: [String: Int]
}

extension ConsoleApp {
    /// Has `explore` search a world of your own instead of the launched app, for rules that need
    /// more than the state. Its requests must be those of the app's stubs, which a script holds.
    ///
    /// - Parameters:
    ///   - rules: What must hold, in place of ``rules``.
    ///   - lines: The lines of a script that make a move, or deliver an answer.
    ///   - requestCount: How many requests the stub with this name has had.
    ///   - makeWorld: Builds a fresh world for each path.
    public mutating func useWorld<World: Explorable>(
        rules: [Rule<World>],
        lines: @escaping (ExplorationStep<World.Move, World.Answer>) -> [String],
        requestCount: @escaping (World, String) -> Int,
        makeWorld: @escaping @MainActor (EffectClock, SearchPlan<Action>) -> World
    ) where World.State == State {
        search = {
            await $0.search(
                rules: rules, lines: lines, requestCount: requestCount, makeWorld: makeWorld)
        }
    }

    /// Searches the launched app itself: its table's moves, and its stubs' answers.
    func searchLaunchedApp(by command: ExploreCommand<State, Action>) async throws -> ExitStatus {
        typealias World = StubbedApp<State, Action>
        let plan = command.plan
        let printer = command.printer
        guard plan.hasGoals || !rules.isEmpty else {
            throw ConsoleError.usage("\(name) has no rules to check; look for a state with --find")
        }
        for typing in actions.compactMap(\.typing) where typing.samples.isEmpty {
            printer.warning("`\(typing.word)` is never tried: its row has no values in `trying:`")
        }
        let sample = try launch(in: RunContext(for: .exploration, printer: printer))
        func lines(for step: Explorer<World>.Step) -> [String] {
            if case .move(let action) = step {
                return plan.moves.first { $0.action == action }.map { [$0.line] } ?? []
            }
            guard case .answer(let answer) = step else { return [] }
            let failure = sample.run.context.fakes.first { $0.name == answer.stub }?.failures.first
            {
                World.Answer(answer.stub, answer.number, failure: $0.error) == answer
            }
            return (failure.map { ["fake fail \(answer.stub) \($0.name)"] } ?? [])
                + ["fake release \(answer.stub) \(answer.number)"]
        }
        var launchError: (any Error)?
        let status = await command.search(
            rules: rules.map { $0.reading { (world: World) in world.store.state } },
            lines: lines,
            requestCount: { world, name in world.fakes.first { $0.name == name }?.requestCount ?? 0
            },
            makeWorld: { clock, _ in
                var launched = sample
                do {
                    launched = try launch(
                        in: RunContext(for: .exploration, printer: printer, clock: clock))
                } catch {
                    launchError = error
                }
                return Self.world(of: launched.run, feature: launched.feature, plan: plan)
            })
        if let launchError { throw launchError }
        return status
    }

    private static func world(
        of run: Run<State, Action>, feature: Feature<State, Action>, plan: SearchPlan<Action>
    ) -> StubbedApp<State, Action> {
        run.releaseClosures()
        let store = Store(initialState: run.initialState, feature: feature, clock: run.clock)
        run.send = { [weak store] in store?.dispatch($0) }
        let fakes = run.context.fakes
        return StubbedApp(store, holding: fakes, moves: plan.moves.map(\.action)) {
            fakes.map { min($0.requestCount, plan.countLimits[$0.name] ?? 0) }
        }
    }
}
