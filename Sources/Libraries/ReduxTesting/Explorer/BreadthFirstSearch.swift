/// Reads a ``StateGraph`` in the order of the shortest paths, and asks for the steps that it lacks.
///
/// The graph may be filled in any order. The verdict and the counts depend only on this reading.
@MainActor
final class BreadthFirstSearch {
    enum Ending: Equatable {
        case exhausted
        case depthLimit
        case stateLimit
        /// The last of these steps breaks a rule, and no shorter path breaks any.
        case broken(steps: [Int])
    }

    let graph: StateGraph
    let depthLimit: Int
    let stateLimit: Int
    /// Whether steps may be tried before the search has got to them.
    let looksAhead: Bool
    /// Every path of this many steps or fewer, not counting the launch, has been read.
    private(set) var depth = -1
    /// The fewest faults with which each state has been reached.
    private var fewestFaults: [Int: Int] = [:]

    init(graph: StateGraph, depthLimit: Int, stateLimit: Int, looksAhead: Bool) {
        self.graph = graph
        self.depthLimit = depthLimit
        self.stateLimit = stateLimit
        self.looksAhead = looksAhead
    }

    var stateCount: Int { fewestFaults.count }

    /// `trySteps` must leave no untried step at the end of the path that it is given.
    func run(
        progress: (_ depth: Int, _ stateCount: Int) -> Void,
        trySteps: @MainActor (GraphPath) async throws -> Void
    ) async throws -> Ending {
        var frontier = [GraphPath()]
        while !frontier.isEmpty {
            guard depth < depthLimit else { return .depthLimit }
            for path in exchange(&frontier, with: []) {
                if depth >= 0 { progress(depth + 1, stateCount) }
                // Steps that are tried ahead are wasted if a rule breaks, so there is a bound on them.
                let isFarAhead = graph.stateCount > min(8 * stateCount, stateCount + 100_000)
                graph.horizon = looksAhead && !isFarAhead ? depthLimit : depth + 1
                graph.setCost(
                    of: path.state, to: StateGraph.Cost(faults: path.faults, depth: depth))
                try await trySteps(path)
                if let ending = extend(path, into: &frontier) { return ending }
            }
            depth += 1
        }
        return .exhausted
    }

    /// Queues each path that is one step longer, if its end is new or has fewer faults.
    private func extend(_ path: GraphPath, into frontier: inout [GraphPath]) -> Ending? {
        for (step, edge) in graph.edges(from: path.state).enumerated()
        where edge.faults <= graph.faultLimit - path.faults {
            guard case .leadsTo(let target) = edge.outcome else {
                return .broken(steps: path.steps + [step])
            }
            let fewest = fewestFaults[target]
            guard path.faults + edge.faults < fewest ?? .max else { continue }
            guard fewest != nil || stateCount < stateLimit else { return .stateLimit }
            fewestFaults[target] = path.faults + edge.faults
            frontier.append(GraphPath(path, then: step, to: target, faults: edge.faults))
        }
        return nil
    }
}
