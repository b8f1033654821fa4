import Redux

/// Tries every order of moves, answers and timers on a real store, breadth first.
///
/// A running effect cannot be copied, so each path is replayed on a fresh app.
public struct Explorer<App: Explorable>: Sendable {
    /// One step of a path.
    public typealias Step = ExplorationStep<App.Move, App.Answer>

    let rules: [Rule<App>]
    let timeLimit: Duration
    let makeApp: @MainActor (EffectClock) -> App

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
        stateLimit: Int = 1_000_000,
        progress: (_ depth: Int, _ stateCount: Int) -> Void = { _, _ in }
    ) async -> Exploration<Step> {
        let search = Search(self, stateLimit: stateLimit)
        return await search.watchdog.watch { await search.run(to: depth, progress: progress) }
    }
}
