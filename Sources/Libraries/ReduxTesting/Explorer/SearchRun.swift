/// One search of an app: a ``BreadthFirstSearch`` reads the graph that a ``GraphBuilder`` fills in.
@MainActor
final class SearchRun<App: Explorable> {
    typealias Step = Explorer<App>.Step
    private typealias Stuck = GraphBuilder<App>.Stuck

    struct Report {
        let result: Exploration<Step>
        /// Whether a search with less reuse of apps would give the same verdict.
        let isConclusive: Bool
        /// Whether the search ended because an app was not in the state that its path had led to before.
        var didReplayDiffer = false
        var didMeetStateLimit = false
        var stuckReason: StuckReason?
    }

    private let builder: GraphBuilder<App>
    private let search: BreadthFirstSearch
    private let reuse: GraphBuilder<App>.Reuse
    /// Meeting a limit that the caller did not set is no pass.
    private let unexpectedEndings: [BreadthFirstSearch.Ending?]

    init(
        _ explorer: Explorer<App>, reuse: GraphBuilder<App>.Reuse, faults: Int, depth: Int?,
        stateLimit: Int?
    ) {
        self.reuse = reuse
        builder = GraphBuilder(explorer, faultLimit: faults, reuse: reuse)
        search = BreadthFirstSearch(
            graph: builder.graph, depthLimit: depth ?? 200, stateLimit: stateLimit ?? 1_000_000,
            looksAhead: reuse == .always && stateLimit == nil && explorer.onChange == nil)
        unexpectedEndings = [
            depth == nil ? .depthLimit : nil, stateLimit == nil ? .stateLimit : nil,
        ]
    }

    func run(progress: (Int, Int) -> Void) async -> Report {
        let report: Report
        do {
            let ending = try await search.run(progress: progress, trySteps: builder.trySteps)
            report = try await self.report(ending)
        } catch {
            _ = await builder.finish(isWaitingForLateWork: false)
            report = self.report(error as? Stuck ?? Stuck(reason: .cancelled, path: []))
        }
        // A cancelled task does not wait for the app, so nothing that it has seen can be believed.
        return Task.isCancelled ? self.report(Stuck(reason: .cancelled, path: [])) : report
    }

    private func report(_ ending: BreadthFirstSearch.Ending) async throws -> Report {
        if unexpectedEndings.contains(ending) { throw Stuck(reason: .unending, path: []) }
        if case .broken(let steps) = ending {
            _ = await builder.finish(isWaitingForLateWork: false)
            let (rule, path, state) = try await builder.confirm(steps)
            return Report(
                result: result(.broken(rule: rule, path: path), state: state), isConclusive: true)
        }
        if let stuck = await builder.finish(isWaitingForLateWork: true) { throw stuck }
        let isComplete = ending == .exhausted && builder.isStrict
        let unmet = builder.unmetRules.map(\.name)
        // A rule that never held may read something that the situation leaves out, and a long walk changes.
        return Report(
            result: result(
                unmet.isEmpty ? .passed : .neverHeld(rules: unmet), isComplete: isComplete),
            isConclusive: unmet.isEmpty || ending == .stateLimit || reuse != .always
                || !builder.didReuseApp,
            didMeetStateLimit: ending == .stateLimit)
    }

    private func report(_ stuck: Stuck) -> Report {
        // A walk needs each path to give the same key again, which a search to a depth can do without.
        let mayBeDueToReuse = builder.didReuseApp || reuse == .always && builder.didReplayDiffer
        let isAboutAPath = ![.unending, .cancelled, .readRequestCount].contains(stuck.reason)
        return Report(
            result: result(
                .stuck(reason: stuck.reason.message, path: stuck.path),
                depthAtMost: isAboutAPath ? stuck.path.count - 1 : .max),
            isConclusive: !isAboutAPath || !mayBeDueToReuse,
            didReplayDiffer: builder.didReplayDiffer, stuckReason: stuck.reason)
    }

    private func result(
        _ verdict: Exploration<Step>.Verdict, isComplete: Bool = false, depthAtMost: Int = .max,
        state: String? = nil
    ) -> Exploration<Step> {
        let faults = builder.graph.faultLimit
        return Exploration(
            verdict: verdict, stateCount: search.stateCount,
            depth: max(min(search.depth, depthAtMost), 0), isComplete: isComplete,
            faultLimit: faults == .max ? nil : faults, brokenState: state)
    }
}
