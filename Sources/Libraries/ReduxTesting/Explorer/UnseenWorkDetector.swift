import Dispatch
import Redux

/// Looks for work of an app's that no single step shows: a detached task, a queue or a real timer.
///
/// Such work holds the app after it has ended, acts on it later, or leaves a timer behind.
@MainActor
final class UnseenWorkDetector<App: Explorable> {
    typealias Stuck = GraphBuilder<App>.Stuck

    private let states: KnownStates<App>
    /// Apps that are kept alive and idle, to see whether anything acts on them.
    private var watched: [(walker: Walker<App>, activity: Activity, situation: App.Situation)] = []
    private var watchedKinds: Set<[String]> = []
    private var deadline = DispatchTime.now()
    /// The check is off if the app has a retain cycle from its launch, because a leak then says nothing
    /// about one step.
    private var checksForLeaks = true
    /// The steps of the apps that have ended since the last look for timers.
    private var unexaminedWalks: [[Int]] = []

    init(_ states: KnownStates<App>) {
        self.states = states
    }

    // MARK: Work that acts later

    /// Whether to watch what follows the walker's last step: each of the first few hundred steps, and
    /// then each new kind of step.
    func wantsToWatch(_ walker: Walker<App>) -> Bool {
        guard states.explorer.watchesForLateWork, walker.instance.needsWatching,
            watched.count < 1000
        else { return false }
        let move = if case .move = walker.path.last { "\(walker.steps.last ?? 0)" } else { "" }
        let actions = walker.wasIdle ? [] : walker.instance.scheduler.actions.map(caseName)
        let isNew = watchedKinds.insert([move] + actions).inserted
        return isNew || watched.count < 300
    }

    func watch(after steps: [Int]) async {
        let walker = Walker(states)
        await walker.follow(steps)
        await walker.instance.finishStep()
        watched.append((walker, walker.instance.activity, walker.instance.app.situation))
        deadline = .now() + .milliseconds(100)
    }

    /// Ends the watched apps, and returns the first path after which there was unseen work.
    func finish(waiting waits: Bool) async -> Stuck? {
        if waits, !watched.isEmpty {
            // The wait is for a timer that is still to come, so that all earlier ones have fired
            // by then, however busy the machine is.
            let end = max(deadline, .now() + .milliseconds(10))
            await withCheckedContinuation { continuation in
                DispatchQueue.main.asyncAfter(deadline: end) { continuation.resume() }
            }
            await letMainQueueRun(rounds: 10)
        }
        let disturbed = watched.first { walker, activity, situation in
            !walker.instance.isUnchanged(since: activity, in: situation)
                || walker.instance.scheduler.finding != nil
        }
        for (walker, _, _) in exchange(&watched, with: []) {
            await walker.instance.end()
        }
        if let disturbed { return Stuck(reason: .outsideWork, path: disturbed.walker.path) }
        return await findStrayTimer()
    }

    // MARK: Work that outlasts its app

    /// Ends an app, and throws if that shows work that the explorer cannot see.
    func end(_ slot: inout Walker<App>?) async throws {
        guard let steps = slot?.steps, let path = slot?.path else { return }
        weak var clock: EffectClock?
        if let instance = slot.take()?.instance {
            if let reason = await instance.end() { throw Stuck(reason: reason, path: path) }
            guard instance.needsWatching, instance.app.allowsUnseenWork == false else { return }
            if checksForLeaks, MainThreadExecutor.isSupported { clock = instance.scheduler.clock }
        }
        // Everything in the app holds the clock, so whatever holds any of it keeps that alive.
        for _ in 0..<10 where clock != nil {
            await letMainQueueRun(rounds: 3)
        }
        if clock != nil {
            guard path.isEmpty else { throw Stuck(reason: .leak, path: path) }
            checksForLeaks = false
        }
        unexaminedWalks.append(steps)
        // A look at a run loop that has timers is slow.
        if unexaminedWalks.count >= 64, let stuck = await findStrayTimer() { throw stuck }
    }

    // MARK: Timers that cannot fire

    /// A new timer may be that of a test which runs beside this one. It is the app's only if replays
    /// add one again, each at the same step.
    private func findStrayTimer() async -> Stuck? {
        let walks = exchange(&unexaminedWalks, with: [])
        guard states.strayTimers.hasNewOne() else { return nil }
        for walk in walks {
            guard let path = await pathThatAddsTimer(along: walk),
                await pathThatAddsTimer(along: walk)?.count == path.count,
                await pathThatAddsTimer(along: walk)?.count == path.count
            else { continue }
            return Stuck(reason: .strayTimer, path: path)
        }
        return nil
    }

    private func pathThatAddsTimer(along steps: [Int]) async -> [Explorer<App>.Step]? {
        // Timers that come while no app runs are another test's.
        await letMainQueueRun(rounds: 3)
        guard !states.strayTimers.hasNewOne() else { return nil }
        let walker = Walker(states)
        var hasAddedTimer = false
        for step in steps where !hasAddedTimer {
            await walker.follow([step])
            hasAddedTimer = states.strayTimers.hasNewOne()
        }
        await walker.instance.end()
        return hasAddedTimer ? walker.path : nil
    }
}

/// An enum's case without what it carries, or else the value's type.
private func caseName(of action: Any) -> String {
    let mirror = Mirror(reflecting: action)
    guard mirror.displayStyle == .enum else { return "\(action)".prefix { $0 != "(" }.description }
    return mirror.children.first?.label ?? "\(action)"
}
