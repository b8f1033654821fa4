/// Finds a simpler schedule for a failure, and the choice that decides it, by running the scenario
/// again.
@MainActor
final class Shrinker {
    /// The most steps that each kind of experiment may run, over all its runs.
    private static let stepLimit = 12_000

    private let run: (any SchedulingStrategy) -> ScenarioResult
    private var best: ScenarioResult
    private var stepsLeft = 0
    /// Whether more runs would do harm. Each would escape again, take long, or record another issue.
    private var mustStop: Bool

    init(_ failure: ScenarioResult, run: @escaping (any SchedulingStrategy) -> ScenarioResult) {
        self.run = run
        best = failure
        mustStop =
            failure.problem?.isEscape == true || failure.problem == .endless
            || failure.problem == .expectation
    }

    /// Returns the schedule with the fewest task switches that can be found. That is the minimum if
    /// there are few enough schedules to try them all.
    func schedule(site: String) -> Schedule {
        if !tryEverySchedule() { tryRearrangements() }
        return Schedule(site: site, choices: best.choices, turningPoint: findTurningPoint())
    }

    /// Returns whether it could try them all.
    private func tryEverySchedule() -> Bool {
        stepsLeft = Self.stepLimit
        let depthFirst = DepthFirstStrategy()
        while let result = attempt(depthFirst) {
            _ = keepIfBetter(result)
            guard depthFirst.advance() else { return true }
        }
        return false
    }

    /// Joins two stretches of one task, for as long as that helps.
    private func tryRearrangements() {
        if mustStop { return }
        stepsLeft = Self.stepLimit
        var untried = best.rearrangements[...]
        while let tasks = untried.popFirst() {
            let values = best.choices.filter { $0.task == nil }.map(\.index)
            guard let result = attempt(GuidedStrategy(tasks: tasks, values: values)) else { return }
            if keepIfBetter(result) { untried = best.rearrangements[...] }
        }
    }

    /// Returns the last choice at which holding the chosen task back makes the scenario pass.
    private func findTurningPoint() -> Int? {
        stepsLeft = Self.stepLimit
        for position in best.choices.indices.reversed() where best.choices[position].task != nil {
            guard let result = attempt(HoldingBackStrategy(best.choices, at: position)) else {
                break
            }
            if result.problem == nil { return position }
        }
        return nil
    }

    private func attempt(_ strategy: any SchedulingStrategy) -> ScenarioResult? {
        guard stepsLeft > 0, !mustStop else { return nil }
        let result = run(strategy)
        stepsLeft -= result.taskOrder.count
        mustStop = result.problem == .expectation
        return result
    }

    private func keepIfBetter(_ result: ScenarioResult) -> Bool {
        guard result.problem == best.problem, result.switchCount < best.switchCount else {
            return false
        }
        best = result
        return true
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
