/// What is known of the states of a search, and of where each step leads. It knows nothing of apps:
/// a state is a number, and a step is its index among those of its state.
///
/// State 0 comes before the launch, which is its only step.
final class StateGraph {
    enum Outcome: Equatable {
        case untried
        case leadsTo(Int)
        case breaksRule
    }

    struct Edge {
        let faults: Int
        var outcome = Outcome.untried
    }

    /// How many faults and steps a path has.
    struct Cost {
        let faults: Int
        let depth: Int
    }

    private struct Node {
        var edges: [Edge]
        /// The cost of one path that leads here. It decides which steps are worth trying.
        var cost: Cost
        /// The fewest faults of any step that has not been tried.
        var cheapestUntried: Int?
        /// The steps that are known to lead to another state.
        var exits: [(step: Int, target: Int)] = []
        /// The number of the last search for a route that has been here.
        var lastSearch = 0

        init(edges: [Edge], cost: Cost) {
            self.edges = edges
            self.cost = cost
            cheapestUntried = edges.lazy.map(\.faults).min()
        }
    }

    /// Following more known steps than this to an untried one is slower than starting afresh.
    private static let longestRoute = 4

    let faultLimit: Int
    /// No step is tried from a state of this depth or more.
    var horizon = 0
    private var nodes = [Node(edges: [Edge(faults: 0)], cost: Cost(faults: 0, depth: -1))]
    private var searchCount = 0

    init(faultLimit: Int) {
        self.faultLimit = faultLimit
    }

    var stateCount: Int { nodes.count }

    func edges(from state: Int) -> [Edge] { nodes[state].edges }

    func setCost(of state: Int, to cost: Cost) {
        nodes[state].cost = cost
    }

    /// Adds a state whose steps count as so many faults each, and returns its number.
    func addState(faults: [Int]) -> Int {
        // With no budget, the faults on the way make no difference.
        let edges = faults.map { Edge(faults: faultLimit == .max ? 0 : $0) }
        nodes.append(Node(edges: edges, cost: Cost(faults: .max, depth: .max)))
        return nodes.count - 1
    }

    func record(_ outcome: Outcome, ofStep step: Int, from state: Int) {
        nodes[state].edges[step].outcome = outcome
        nodes[state].cheapestUntried = nodes[state].edges.lazy.filter { $0.outcome == .untried }
            .map(\.faults).min()
        guard case .leadsTo(let target) = outcome, target != state else { return }
        nodes[state].exits.append((step, target))
        let origin = nodes[state].cost
        let faults = origin.faults + nodes[state].edges[step].faults
        if faults < nodes[target].cost.faults {
            nodes[target].cost = Cost(faults: faults, depth: origin.depth + 1)
        }
    }

    func forgetSteps(from state: Int) {
        nodes[state] = Node(
            edges: nodes[state].edges.map { Edge(faults: $0.faults) }, cost: nodes[state].cost)
    }

    /// Whether `state` has a step that has not been tried, and that the limits allow.
    func isOpen(_ state: Int) -> Bool {
        guard let faults = nodes[state].cheapestUntried else { return false }
        return nodes[state].cost.depth < horizon && faults <= faultLimit - nodes[state].cost.faults
    }

    /// The first such step.
    func untriedStep(from state: Int) -> Int? {
        let faultsLeft = faultLimit - nodes[state].cost.faults
        return nodes[state].edges.firstIndex { $0.faults <= faultsLeft && $0.outcome == .untried }
    }

    /// The known steps from `start` to the nearest open state, if one is near.
    func route(from start: Int) -> [Int]? {
        if isOpen(start) { return [] }
        searchCount += 1
        nodes[start].lastSearch = searchCount
        // Each entry has the index of the one that it was reached from.
        var found = [(state: start, earlier: 0, step: 0, length: 0)]
        found.reserveCapacity(64)
        var index = 0
        while index < found.count, found[index].length < Self.longestRoute {
            for (step, target) in nodes[found[index].state].exits
            where nodes[target].lastSearch != searchCount {
                nodes[target].lastSearch = searchCount
                found.append((target, index, step, found[index].length + 1))
                guard isOpen(target) else { continue }
                let entries = sequence(first: found.count - 1) { found[$0].earlier }
                return entries.prefix { $0 > 0 }.map { found[$0].step }.reversed()
            }
            index += 1
        }
        return nil
    }
}

/// A path through a ``StateGraph``, stored as its last step and the path before that.
final class GraphPath {
    let state: Int
    let length: Int
    let faults: Int
    private let earlier: GraphPath?
    private let lastStep: Int

    /// The empty path, from before the launch.
    init() {
        state = 0
        length = 0
        faults = 0
        earlier = nil
        lastStep = 0
    }

    init(_ earlier: GraphPath, then step: Int, to state: Int, faults: Int) {
        self.state = state
        self.faults = earlier.faults + faults
        self.earlier = earlier
        length = earlier.length + 1
        lastStep = step
    }

    var steps: [Int] {
        sequence(first: self) { $0.earlier }.prefix(length).map(\.lastStep).reversed()
    }
}
