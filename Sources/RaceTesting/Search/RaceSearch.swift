/// The search that one call of `findRace` makes.
@MainActor
final class RaceSearch {
    /// The most runs that each way of shrinking may take.
    private static let shrinkingLimit = 1000

    private let scenario: @MainActor () async throws -> Void
    private let options: RaceOptions
    private let site: String
    private let runner: ScenarioRunner
    private var count = 0

    init(
        _ scenario: @escaping @MainActor () async throws -> Void, options: RaceOptions,
        site location: String
    ) {
        self.scenario = scenario
        self.options = options
        site = Schedule.site(of: location)
        runner = ScenarioRunner(options: options, site: site)
    }

    func run(replaying text: String?) async -> RaceReport {
        if let problem = runner.start() { return refusal(problem) }
        defer { runner.stop() }
        guard options.schedules > 0 else { return refusal("`schedules` must be at least 1.") }
        guard let text = text ?? ScenarioRunner.scheduleInEnvironment else { return await search() }
        guard let schedule = Schedule(text) else {
            return refusal("\"\(text)\" is not a schedule. Copy one from the end of a failure.")
        }
        let isForAnotherCall = text == ScenarioRunner.scheduleInEnvironment && schedule.site != site
        return isForAnotherCall ? await search() : replay(schedule)
    }

    private func search() async -> RaceReport {
        let first = runner.run(scenario, by: GuidedStrategy())
        count = 1
        if first.problem != nil { return report(first) }
        let depthFirst = DepthFirstStrategy()
        var length = 0
        for index in 0..<options.schedules {
            // The search suspends now and then, because other tests need the main actor too.
            if index % 500 == 499 { await Task.detached {}.value }
            guard !Task.isCancelled else { return refusal("The search was cancelled.") }
            let isSystematic = index <= options.schedules / 5
            let strategy: any SchedulingStrategy =
                isSystematic ? depthFirst : PCTStrategy(seed: index, length: length)
            var result = runner.run(scenario, by: strategy)
            count = index + 1
            if result.problem == nil, isSystematic {
                if !depthFirst.wasFollowed || (index == 0 && result.orderHash != first.orderHash) {
                    result.problem = .divergence
                }
                length = max(length, result.choices.count)
            }
            if result.problem != nil { return report(result) }
            if isSystematic, !depthFirst.advance() {
                return RaceReport(failure: nil, scheduleCount: count, isExhaustive: true)
            }
        }
        return RaceReport(failure: nil, scheduleCount: count, isExhaustive: false)
    }

    private func replay(_ schedule: Schedule) -> RaceReport {
        let strategy = ReplayStrategy(schedule)
        let result = runner.run(scenario, by: strategy, loggingSteps: true)
        count = 1
        guard result.problem != .divergence, strategy.wasFollowed else {
            return refusal(
                "The schedule does not fit. It belongs to one scenario, with its options, in one build."
            )
        }
        return RaceReport(failure: failure(of: result), scheduleCount: 1, isExhaustive: false)
    }

    /// Shrinks a failure, and runs it once more to log its steps.
    private func report(_ found: ScenarioResult) -> RaceReport {
        var result = found
        if found.problem != .divergence {
            let shrunk =
                found.problem == .endless || found.problem?.isEscape == true ? found : shrink(found)
            result = runner.run(
                scenario, by: ReplayStrategy(Schedule(site: site, choices: shrunk.choices)),
                loggingSteps: true
            )
            if result.problem != found.problem {
                // Code that starts a thread or a queue may do so only once, so an escape need not
                // repeat.
                result =
                    found.problem?.isEscape == true
                    ? found
                    : ScenarioResult(
                        problem: .divergence,
                        steps: found.problem.map { ["It failed once, but not again: \($0.reason)"] }
                            ?? [])
            }
        }
        return RaceReport(failure: failure(of: result), scheduleCount: count, isExhaustive: false)
    }

    /// Returns the same failure with the fewest task switches that can be found. That is the
    /// minimum if there are few enough schedules to try them all.
    private func shrink(_ found: ScenarioResult) -> ScenarioResult {
        var best = found
        func improves(_ strategy: any SchedulingStrategy) -> Bool {
            let result = runner.run(scenario, by: strategy)
            guard result.problem == found.problem, result.switchCount < best.switchCount else {
                return false
            }
            best = result
            return true
        }
        let depthFirst = DepthFirstStrategy()
        for _ in 0..<Self.shrinkingLimit {
            _ = improves(depthFirst)
            guard depthFirst.advance() else { return best }
        }
        // There are too many schedules, so two stretches of one task are joined for as long as that
        // helps.
        var untried = best.rearrangements[...]
        for _ in 0..<Self.shrinkingLimit {
            guard let tasks = untried.popFirst() else { break }
            let values = best.choices.filter { $0.task == nil }.map(\.index)
            if improves(GuidedStrategy(tasks: tasks, values: values)) {
                untried = best.rearrangements[...]
            }
        }
        return best
    }

    private func failure(of result: ScenarioResult) -> RaceFailure? {
        guard let problem = result.problem else { return nil }
        let isStuck = problem == .hang || problem == .endless
        return RaceFailure(
            reason: problem.reason
                + (isStuck ? " Still waiting: \(result.waiting.joined(separator: "; "))." : ""),
            steps: result.steps,
            schedule: problem == .divergence
                ? "" : Schedule(site: site, choices: result.choices).text)
    }

    private func refusal(_ reason: String) -> RaceReport {
        RaceReport(
            failure: RaceFailure(reason: reason, steps: [], schedule: ""), scheduleCount: count,
            isExhaustive: false)
    }
}

extension ScenarioResult {
    /// Variants of the task order. In each, one stretch of a task's steps is moved up to that
    /// task's previous stretch, or down to its next one or to the end.
    fileprivate var rearrangements: [[Int]] {
        var stretches: [[Int]] = []
        for task in taskOrder {
            if stretches.last?.first == task {
                stretches[stretches.count - 1].append(task)
            } else {
                stretches.append([task])
            }
        }
        func moving(_ from: Int, to: Int) -> [Int] {
            var moved = stretches
            moved.insert(moved.remove(at: from), at: to)
            return Array(moved.joined())
        }
        return stretches.indices.prefix(200).flatMap { index in
            guard
                let next = stretches[(index + 1)...].firstIndex(where: {
                    $0[0] == stretches[index][0]
                })
            else {
                return [moving(index, to: stretches.count - 1)]
            }
            return [moving(next, to: index + 1), moving(index, to: next - 1)]
        }
    }
}
