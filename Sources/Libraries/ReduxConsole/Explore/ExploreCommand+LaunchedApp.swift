import Redux
import ReduxSupport
import ReduxTesting

extension ExploreCommand {
    package typealias Launched = StubbedApp<State, Action>

    /// Searches the launched app itself, with its table's moves and its stubs' answers. The
    /// parameters let an included app add moves, answers and rules of another kind.
    ///
    /// - Parameters:
    ///   - worldCommands: The words of the commands whose moves the world makes itself.
    ///   - worldFakes: The names of the fakes that the world answers for itself.
    ///   - rules: The world's rules, given the app's.
    ///   - lines: The script for one of the world's steps, given that for one of the app's.
    ///   - makeWorld: Wraps a fresh app.
    package func searchLaunchedApp<World: Explorable & ListingFakes>(
        worldCommands: [String] = [],
        worldFakes: [String] = [],
        rules: ([Rule<Launched>]) -> [Rule<World>],
        lines: (Explorer<World>.Step, (Explorer<Launched>.Step) -> [String]) -> [String],
        makeWorld: @escaping (Launched, Run<State, Action>, SearchPlan<Action>) throws -> World
    ) async throws -> ExitStatus where World.State == State {
        let rules = rules(app.rules.map { $0.reading { $0.store.state } })
        guard plan.hasGoals || diagram != nil || !rules.isEmpty else {
            throw ConsoleError.usage(
                "\(app.name) has no rules to check; look for a state with --find")
        }
        let rows = app.actions.filter { row in
            row.typing.map { !worldCommands.contains($0.word) } ?? false
        }
        for case let typing? in rows.map(\.typing) where typing.samples.isEmpty {
            printer.warning("`\(typing.word)` is never tried: its row has no values in `trying:`")
        }
        let moves = rows.flatMap { row in row.typing?.samples.compactMap(row.decode) ?? [] }
        let launch = { [self, plan] (clock: EffectClock) in
            let (run, feature) = try app.launch(
                in: RunContext(for: .exploration, printer: printer, clock: clock))
            run.releaseClosures()
            let store = Store(initialState: run.initialState, feature: feature, clock: run.clock)
            run.send = { [weak store] in store?.dispatch($0) }
            let fakes = run.context.fakes.filter { !worldFakes.contains($0.name) }
            let launched = Launched(store, holding: fakes, moves: moves) {
                fakes.map { min($0.requestCount, plan.countLimits[$0.name] ?? 0) }
            }
            return try makeWorld(launched, run, plan)
        }
        let sample = try launch(.virtual())
        var launchError: (any Error)?
        let status = await search(
            rules: rules,
            lines: { lines($0) { self.lines(for: $0, fakes: sample.fakes) } },
            requestCount: { world, name in world.fakes.first { $0.name == name }?.requestCount ?? 0
            },
            makeWorld: { clock, _ in
                do { return try launch(clock) } catch {
                    // The sample is on another clock, which ends the search.
                    launchError = error
                    return sample
                }
            })
        if let launchError { throw launchError }
        return status
    }

    private func lines(for step: Explorer<Launched>.Step, fakes: [FakeEndpoint]) -> [String] {
        if case .move(let action) = step {
            return plan.moves.first { $0.action == action }.map { [$0.line] } ?? []
        }
        guard case .answer(let answer) = step else { return [] }
        let failure = fakes.first { $0.name == answer.stub }?.failures.first {
            Launched.Answer(answer.stub, answer.number, failure: $0.error) == answer
        }
        return (failure.map { ["fake fail \(answer.stub) \($0.name)"] } ?? [])
            + ["fake release \(answer.stub) \(answer.number)"]
    }
}
