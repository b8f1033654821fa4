/// One call of `findRace`.
@MainActor
final class Search {
    /// The most runs that each way of shrinking may take.
    private static let shrinkingLimit = 1000

    private let scenario: @MainActor () async throws -> Void
    private let options: RaceOptions
    private let site: String
    private let machine: Machine
    private var count = 0

    init(
        _ scenario: @escaping @MainActor () async throws -> Void, options: RaceOptions,
        site location: String
    ) {
        self.scenario = scenario
        self.options = options
        site = Schedule.site(of: location)
        machine = Machine(options: options, site: site)
    }

    func run(replaying text: String?) async -> RaceReport {
        if let problem = machine.start() { return refusal(problem) }
        defer { machine.stop() }
        guard options.schedules > 0 else { return refusal("`schedules` must be at least 1.") }
        guard let text = text ?? Machine.scheduleInEnvironment else { return await search() }
        guard let schedule = Schedule(text) else {
            return refusal("\"\(text)\" is not a schedule. Copy one from the end of a failure.")
        }
        let isForAnotherCall = text == Machine.scheduleInEnvironment && schedule.site != site
        return isForAnotherCall ? await search() : replay(schedule)
    }

    private func search() async -> RaceReport {
        let first = machine.run(scenario, by: Wish())
        count = 1
        if first.problem != nil { return report(first) }
        let depthFirst = DepthFirst()
        var length = 0
        for index in 0..<options.schedules {
            // Other tests need the main actor too.
            if index % 500 == 499 { await Task.detached {}.value }
            guard !Task.isCancelled else { return refusal("The search was cancelled.") }
            let isSystematic = index <= options.schedules / 5
            let strategy: any Strategy =
                isSystematic ? depthFirst : RandomRanks(seed: index, length: length)
            var outcome = machine.run(scenario, by: strategy)
            count = index + 1
            if outcome.problem == nil, isSystematic {
                if !depthFirst.wasFollowed || (index == 0 && outcome.digest != first.digest) {
                    outcome.problem = .divergence
                }
                length = max(length, outcome.choices.count)
            }
            if outcome.problem != nil { return report(outcome) }
            if isSystematic, !depthFirst.advance() {
                return RaceReport(failure: nil, scheduleCount: count, isExhaustive: true)
            }
        }
        return RaceReport(failure: nil, scheduleCount: count, isExhaustive: false)
    }

    private func replay(_ schedule: Schedule) -> RaceReport {
        let strategy = Replay(schedule)
        let outcome = machine.run(scenario, by: strategy, narrating: true)
        count = 1
        guard outcome.problem != .divergence, strategy.wasFollowed else {
            return refusal(
                "The schedule does not fit. It belongs to one scenario, with its options, in one build."
            )
        }
        return RaceReport(failure: failure(of: outcome), scheduleCount: 1, isExhaustive: false)
    }

    /// Shrinks a failure, and runs it once more to tell its story.
    private func report(_ found: Outcome) -> RaceReport {
        var outcome = found
        if found.problem != .divergence {
            let shrunk =
                found.problem == .endless || found.problem?.isEscape == true ? found : shrink(found)
            outcome = machine.run(
                scenario, by: Replay(Schedule(site: site, choices: shrunk.choices)), narrating: true
            )
            if outcome.problem != found.problem {
                // What starts a thread or a queue may do so only the first time.
                outcome =
                    found.problem?.isEscape == true
                    ? found
                    : Outcome(
                        problem: .divergence,
                        story: found.problem.map { ["It failed once, but not again: \($0.reason)"] }
                            ?? [])
            }
        }
        return RaceReport(failure: failure(of: outcome), scheduleCount: count, isExhaustive: false)
    }

    /// The same failure with the fewest switches: of all, if there are few enough to try.
    private func shrink(_ found: Outcome) -> Outcome {
        var best = found
        func improves(_ strategy: any Strategy) -> Bool {
            let outcome = machine.run(scenario, by: strategy)
            guard outcome.problem == found.problem, outcome.switchCount < best.switchCount else {
                return false
            }
            best = outcome
            return true
        }
        let depthFirst = DepthFirst()
        for _ in 0..<Self.shrinkingLimit {
            _ = improves(depthFirst)
            guard depthFirst.advance() else { return best }
        }
        // Otherwise join two stretches of one task, for as long as that helps.
        var untried = best.rearrangements[...]
        for _ in 0..<Self.shrinkingLimit {
            guard let tasks = untried.popFirst() else { break }
            let values = best.choices.filter { $0.task == nil }.map(\.index)
            if improves(Wish(tasks: tasks, values: values)) { untried = best.rearrangements[...] }
        }
        return best
    }

    private func failure(of outcome: Outcome) -> RaceFailure? {
        guard let problem = outcome.problem else { return nil }
        let isStuck = problem == .hang || problem == .endless
        return RaceFailure(
            reason: problem.reason
                + (isStuck ? " Still waiting: \(outcome.waiting.joined(separator: "; "))." : ""),
            steps: outcome.story,
            schedule: problem == .divergence
                ? "" : Schedule(site: site, choices: outcome.choices).text)
    }

    private func refusal(_ reason: String) -> RaceReport {
        RaceReport(
            failure: RaceFailure(reason: reason, steps: [], schedule: ""), scheduleCount: count,
            isExhaustive: false)
    }
}

extension Outcome {
    /// The trail with one task's stretch moved up to its previous one, or down to its next or the end.
    fileprivate var rearrangements: [[Int]] {
        var stretches: [[Int]] = []
        for task in trail {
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
