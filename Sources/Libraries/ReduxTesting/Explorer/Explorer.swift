import Redux

/// Tries every order of moves, answers and timers on a real store, breadth first.
///
/// ```swift
/// let explorer = Explorer { clock in
///     StubbedApp(
///         Store(initialState: 0, reducer: Reducer<Int, Int> { $0 = ($0 + $1) % 10 }, clock: clock),
///         moves: [2, 4], rules: [.always("The count is even") { $0.isMultiple(of: 2) }])
/// }
/// print(await explorer.explore(faults: 1))
/// ```
///
/// A running effect cannot be copied, so the explorer builds many fresh apps. They must share nothing.
public struct Explorer<App: Explorable>: Sendable {
    /// One step of a path.
    public typealias Step = ExplorationStep<App.Move, App.Answer>

    let rules: [Rule<App>]
    let timeLimit: Duration
    let makeApp: @MainActor (EffectClock) -> App
    /// Whether a step may end just before the next timer.
    package var stopsBeforeTimers = true
    /// Whether some apps are kept idle after a step, to see whether anything acts on them later.
    var watchesForLateWork = true
    /// Whether situations leave out how many requests each stub has had.
    var ignoresRequestCounts = false
    /// Hears of each new state of each app, and of its first, which has no action and no old state.
    package var onChange:
        (@MainActor (_ action: Any?, _ old: App.State?, _ new: App.State) -> Void)?

    /// Creates an explorer.
    ///
    /// - Parameters:
    ///   - rules: What must always or sometimes hold.
    ///   - timeLimit: The real time after which an effect that makes no progress counts as stuck.
    ///   - makeApp: Builds a fresh app on the given virtual clock.
    public init(
        rules: [Rule<App>],
        timeLimit: Duration = .seconds(10),
        makeApp: @escaping @MainActor (EffectClock) -> App
    ) {
        self.rules = rules
        self.timeLimit = timeLimit
        self.makeApp = makeApp
    }

    /// Searches until a rule breaks, nothing new is left, or a limit is met.
    ///
    /// - Parameters:
    ///   - depth: The most steps in a path.
    ///   - stateLimit: The most situations to keep.
    ///   - progress: Called now and then with the depth being searched and the situations so far.
    /// - Returns: The same result on every run.
    @MainActor
    public func explore(
        depth: Int,
        stateLimit: Int? = nil,
        progress: (_ depth: Int, _ stateCount: Int) -> Void = { _, _ in }
    ) async -> Exploration<Step> {
        await explore(faults: .max, depth: depth, stateLimit: stateLimit, progress: progress)
    }

    /// Searches paths of any length in which at most `faults` things go wrong.
    ///
    /// Each of these is one fault: a move or an answer that the app calls one; a move or a wait
    /// while a request is unanswered; and a wait that stops just before a timer.
    ///
    /// - Parameters:
    ///   - faults: The most faults in a path.
    ///   - depth: The most steps in a path. With none, a search that needs over 200 is stuck.
    ///   - stateLimit: The most situations to keep. With none, a search that needs over a million is stuck.
    ///   - progress: Called now and then with the depth being searched and the situations so far.
    /// - Returns: The same result on every run.
    @MainActor
    public func explore(
        faults: Int,
        depth: Int? = nil,
        stateLimit: Int? = nil,
        progress: (_ depth: Int, _ stateCount: Int) -> Void = { _, _ in }
    ) async -> Exploration<Step> {
        let sample = AppInstance(self)
        await sample.end()
        guard sample.hasStubs, stateLimit ?? .max > Self.countedStateLimit else {
            return await search(
                faults: faults, depth: depth, stateLimit: stateLimit, progress: progress
            ).result
        }
        let first = await search(
            faults: faults, depth: depth, stateLimit: Self.countedStateLimit, progress: progress)
        guard first.didMeetStateLimit else { return first.result }
        var uncounted = self
        uncounted.ignoresRequestCounts = true
        let second = await uncounted.search(
            faults: faults, depth: depth, stateLimit: stateLimit, progress: progress)
        guard second.stuckReason == .readRequestCount else { return second.result }
        return await search(
            faults: faults, depth: depth, stateLimit: stateLimit, progress: progress
        ).result
    }

    /// A stub's count of requests multiplies the states by four. The count decides nothing unless it is
    /// read, so a search that outgrows this starts again without it. Until then, the count helps to
    /// show a stub that remembers more than it has declared.
    private static var countedStateLimit: Int { 1000 }

    @MainActor
    private func search(faults: Int, depth: Int?, stateLimit: Int?, progress: (Int, Int) -> Void)
        async
        -> SearchRun<App>.Report
    {
        func search(_ reuse: GraphBuilder<App>.Reuse) async -> SearchRun<App>.Report {
            await SearchRun(
                self, reuse: reuse, faults: faults, depth: depth, stateLimit: stateLimit
            )
            .run(progress: progress)
        }
        // An app that is reused may carry something from step to step that its situation leaves out.
        // If that can be the cause of the verdict, the search is repeated with less reuse.
        let quick = await search(.always)
        if quick.isConclusive { return quick }
        let careful = await search(.afterIdleSteps)
        if careful.isConclusive { return careful }
        let exact = await search(.never)
        // A move that only seemed to do nothing is a finding, though a path without it shows none.
        if case .passed = exact.result.verdict, !careful.didReplayDiffer { return careful }
        return exact
    }

    @MainActor
    func brokenRule(in app: App) -> Rule<App>? {
        rules.first { $0.isBroken(in: app) }
    }

    /// Takes a fresh app along `path`, and stops early where an *always* rule breaks.
    ///
    /// - Returns: The app as the path left it, to look at or drive on, and `passed` if no such rule broke.
    @MainActor
    public func replay(_ path: [Step]) async -> (app: App, verdict: Exploration<Step>.Verdict) {
        let instance = AppInstance(self)
        var taken: [Step] = []
        await instance.finishStep()
        for step in path where instance.failure(at: taken) == nil {
            if instance.offers(step) {
                await instance.take(step)
            } else {
                instance.scheduler.stuckReason = .impossibleStep
            }
            taken.append(step)
        }
        let verdict = instance.failure(at: taken) ?? .passed
        instance.scheduler.detach()
        return (instance.app, verdict)
    }
}
