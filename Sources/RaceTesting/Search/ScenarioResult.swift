/// What came of running a scenario once.
struct ScenarioResult {
    enum ScenarioProblem: Equatable {
        /// A requirement did not hold, or the scenario threw.
        case broken(String)
        case hang
        case endless
        case lockOrder
        /// Work left the scheduler, in the way that this says.
        case escape(String)
        /// The scenario did not offer the choice that it did before.
        case divergence
    }

    /// One decision among two or more options.
    struct RecordedChoice {
        let index: Int
        /// The task that it ran; `nil` for a choice of value.
        let task: Int?
    }

    var problem: ScenarioProblem?
    var choices: [RecordedChoice] = []
    /// The task of each step.
    var taskOrder: [Int] = []
    /// How often one task's job followed another's.
    var switchCount = 0
    /// Equal for two runs of the same tasks at the same times.
    var orderHash = 0
    /// Only if the run was narrated.
    var steps: [String] = []
    /// Where each task that had not finished was. Only if the run was narrated.
    var waiting: [String] = []
}

/// What a scenario can ask of the run that it is in.
protocol ScenarioHost: AnyObject {
    func fail(_ problem: ScenarioResult.ScenarioProblem)
    func resumeWhenIdle(_ continuation: UnsafeContinuation<Void, Never>)
    func chooseValue(count: Int) -> Int
    func note(_ text: @autoclosure () -> String)
    func preempt()
}

extension ScenarioResult.ScenarioProblem {
    var isEscape: Bool {
        if case .escape = self { true } else { false }
    }

    var reason: String {
        switch self {
        case .broken(let reason):
            reason
        case .hang:
            "The scenario hangs: no task can run, and no timer is set."
        case .endless:
            "The scenario does not end, though tasks keep running."
        case .lockOrder:
            "Two tasks take the same two locks in opposite orders, which can deadlock."
        case .escape(let how):
            "Work escaped the search: \(how). It cannot order Dispatch, threads or URLSession, so put a fake in their place."
        case .divergence:
            "The scenario is not deterministic: the same choices led somewhere else. It must make all its "
                + "state afresh, and not depend on randomness or on the order of a set or a dictionary."
        }
    }
}
