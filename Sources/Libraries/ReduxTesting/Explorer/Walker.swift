import Redux

/// One app, and its place in the graph of states.
@MainActor
final class Walker<App: Explorable> {
    let instance: AppInstance<App>
    private(set) var state = 0
    /// The index of each step that it has taken, the launch first.
    private(set) var steps: [Int] = []
    /// The same steps as values, without the launch.
    private(set) var path: [Explorer<App>.Step] = []
    /// Whether the step that it tried last was a move that changed nothing.
    private(set) var wasIdle = false

    private let states: KnownStates<App>
    private var histories: StateKeys<App>.Histories = [:]
    private var isLost = false

    init(_ states: KnownStates<App>) {
        self.states = states
        instance = AppInstance(states.explorer, strayTimers: states.strayTimers)
    }

    /// Takes steps whose outcomes the graph has.
    func follow(_ route: [Int]) async {
        for step in route where !isLost {
            await take(step, waits: states.leavesMainQueueWork(step, from: state))
            noteHistories()
            if case .leadsTo(let target) = states.graph.edges(from: state)[step].outcome {
                state = target
            }
        }
    }

    /// How the app differs from the one that first reached its state, if it does.
    func mismatch(comparingEffects: Bool) -> StuckReason? {
        // The library's own key is exact, as its tests show.
        guard instance.needsWatching || isLost else { return nil }
        guard !isLost, instance.stepCount == states.graph.edges(from: state).count else {
            return .divergence
        }
        let key = states.key(of: state)
        if comparingEffects {
            return states.keys.key(of: instance, histories: histories) == key
                ? nil : .unsteadySituation
        }
        // A search to a depth ends even if no situation ever repeats.
        let isSame =
            states.graph.faultLimit == .max
            || states.keys.number(ofSituationIn: instance) == key?.situation
        return isSame ? nil : .unsteadySituation
    }

    /// Takes a step whose outcome is unknown. ``findState()`` says where it has led.
    func `try`(_ step: Int) async {
        let leavesWork = await take(step, waits: true)
        if leavesWork { states.noteMainQueueWork(after: step, from: state) }
        wasIdle =
            !leavesWork && instance.wasPlainMove
            && (instance.trustedIdleness
                ?? (states.keys.number(ofSituationIn: instance) == states.key(of: state)?.situation))
    }

    func findState() -> Int {
        guard !wasIdle else { return state }
        noteHistories()
        state = states.number(of: states.keys.key(of: instance, histories: histories)) {
            instance.faultsOfSteps
        }
        return state
    }

    /// Returns whether the step left work on the main queue.
    @discardableResult
    private func take(_ index: Int, waits: Bool) async -> Bool {
        let step = steps.isEmpty ? nil : instance.step(at: index)
        isLost = step == nil && !steps.isEmpty
        guard !isLost else { return false }
        steps.append(index)
        if let step { path.append(step) }
        return await instance.take(step, waitingForMainQueue: waits)
    }

    private func noteHistories() {
        histories = states.keys.histories(
            in: instance, after: histories, situation: states.key(of: state)?.situation,
            step: steps.last ?? 0)
    }
}

/// Ties the numbers of a ``StateGraph`` to an app's states.
@MainActor
final class KnownStates<App: Explorable> {
    private struct Edge: Hashable {
        let state: Int
        let step: Int
    }

    let explorer: Explorer<App>
    let graph: StateGraph
    let strayTimers = StrayTimers()
    var keys = StateKeys<App>()
    private var numbers: [StateKey: Int] = [:]
    private var keysByNumber: [StateKey?] = [nil]
    /// A replay waits for the main queue only after these steps, since waiting is slow.
    private var stepsWithMainQueueWork: Set<Edge> = []

    init(_ explorer: Explorer<App>, graph: StateGraph) {
        self.explorer = explorer
        self.graph = graph
    }

    func key(of state: Int) -> StateKey? { keysByNumber[state] }

    /// A state that is new is added to the graph.
    func number(of key: StateKey, faultsOfSteps: () -> [Int]) -> Int {
        if let number = numbers[key] { return number }
        let number = graph.addState(faults: faultsOfSteps())
        numbers[key] = number
        keysByNumber.append(key)
        return number
    }

    func leavesMainQueueWork(_ step: Int, from state: Int) -> Bool {
        stepsWithMainQueueWork.contains(Edge(state: state, step: step))
    }

    func noteMainQueueWork(after step: Int, from state: Int) {
        stepsWithMainQueueWork.insert(Edge(state: state, step: step))
    }
}
