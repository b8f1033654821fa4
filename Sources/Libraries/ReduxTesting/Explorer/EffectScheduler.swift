import Dispatch
import Redux
import ReduxSupport

/// Runs a virtual clock's effects for the explorer, and notices work that it does not run itself.
///
/// An effect's tasks are all on the main thread: in the clock's executor, or on the main queue. When
/// both are quiet, each task has ended, is parked, or waits for something that cannot be seen.
@MainActor
final class EffectScheduler: TestHooks {
    /// One step that takes more turns and timers than this counts as an endless loop.
    private static let turnLimit = 100_000
    /// How often to find the main thread quiet before an effect counts as waiting for something else.
    private static let quietLimit = 100

    let clock = EffectClock.virtual()
    let schedulesEffects = true
    /// The monitor is `nil` for an app that is known to start no work behind the clock's back.
    var monitor: UntrackedTaskMonitor? = .init()
    /// Whether work that cannot be seen ends the search. If not, it is waited for.
    var isStrict = true
    var stuckReason: StuckReason?
    /// The only fakes whose requests the app offers to answer, if it has said which those are.
    var listedFakes: [FakeEndpoint]?

    /// The actions of the current step, if there is a monitor.
    private(set) var actions: [Any] = []
    /// How many requests the app has sent to fakes, if there is a monitor.
    private(set) var requestCount = 0
    private(set) var lastAction: Any?
    /// The effects that have had a turn in the current step.
    private(set) var resumedEffects: [RunningEffect] = []

    private let timeLimit: Duration
    private var readyEffects: [(effect: RunningEffect, resume: @MainActor () -> Void)] = []
    private let strayTimers: StrayTimers?
    private var turnCount = 0
    private var hasSeenOutsideAction = false
    private var uncontrolledFake: String?

    init(timeLimit: Duration, strayTimers: StrayTimers?) {
        self.timeLimit = timeLimit
        self.strayTimers = strayTimers
        clock.hooks = self
        executor?.runsOnDemand = true
        strayTimers?.noteRunLoops()
    }

    private var executor: MainThreadExecutor? { clock.busyEffects.executor }

    /// A number that grows whenever a task runs.
    var progress: Int { executor?.jobCount ?? 0 }

    var isExecutorBusy: Bool { executor?.isEmpty == false }

    var hasWork: Bool { !readyEffects.isEmpty || isExecutorBusy }

    var hasUntrackedTask: Bool { monitor?.hasUntrackedTask == true }

    /// Why the search cannot go on, if it cannot. Ask only once the main queue has had its rounds.
    var finding: StuckReason? {
        if let uncontrolledFake { return .uncontrolledFake(uncontrolledFake) }
        guard isStrict else { return stuckReason }
        if monitor?.hasSeenUntrackedPark == true || hasUntrackedTask { return .untrackedTask }
        let wasDisturbed = hasSeenOutsideAction || executor?.wasWokenFromOutside == true
        return stuckReason ?? (wasDisturbed ? .outsideWork : nil)
    }

    func beginStep() {
        actions = []
        resumedEffects = []
        noteRunLoops()
    }

    func waitForMainQueue(rounds: Int) async {
        await letMainQueueRun(rounds: rounds)
        noteRunLoops()
    }

    private func noteRunLoops() {
        if monitor != nil { strayTimers?.noteRunLoops() }
    }

    /// Lets `duration` pass, and gives every effect its turns on the way.
    func advance(by duration: Duration) async {
        let target = clock.now + duration
        guard hasWork || clock.nextDelay.map({ $0 <= duration }) == true else {
            return clock.skip(to: target)
        }
        turnCount = 0
        func fireTimers() async {
            await clock.fireTimers { due in stuckReason == nil && due <= target }
        }
        if monitor == nil {
            await fireTimers()
        } else {
            await clock.watchingTasksAsync(startedBy: fireTimers)
        }
        if stuckReason == nil { clock.skip(to: target) }
    }

    /// Hands the turns back to the clock, so that tasks that are still out there can end.
    func detach() {
        clock.hooks = nil
        executor?.runsOnDemand = false
        for ready in exchange(&readyEffects, with: []) {
            clock.busyEffects.beginTurn(ready.resume)
        }
    }

    // MARK: TestHooks

    func observe(_ event: TestEvent) {
        if case .action(let action) = event { lastAction = action }
        guard let monitor else { return }
        monitor.observe(event)
        switch event {
        case .action(let action):
            actions.append(action)
            // On a busy machine a real timer can fire in the middle of a step, and only the lack
            // of an origin tells its action from the step's own.
            if TaskOrigin.current == nil { hasSeenOutsideAction = true }
        case .request(let fake as FakeEndpoint):
            requestCount += 1
            if !fake.isHolding || listedFakes?.contains(where: { $0 === fake }) == false {
                uncontrolledFake = fake.name
            }
        default:
            break
        }
    }

    func schedule(_ effect: RunningEffect, resume: @escaping @MainActor () -> Void) {
        readyEffects.append((effect, resume))
    }

    func settle() async {
        while stuckReason == nil {
            turnCount += 1
            if turnCount > Self.turnLimit {
                stuckReason = .endlessLoop
            } else if isExecutorBusy {
                await runTasks(untilIdle: nil)
            } else if !readyEffects.isEmpty {
                let (effect, resume) = readyEffects.removeFirst()
                resumedEffects.append(effect)
                resume()
                await runTasks(untilIdle: effect)
            } else {
                return
            }
        }
    }

    /// Runs the executor until it is empty, and `effect` has ended or parked.
    private func runTasks(untilIdle effect: RunningEffect?) async {
        var deadline: ContinuousClock.Instant?
        var quietCount = 0
        for round in 0... {
            let before = progress
            executor?.drain()
            guard isExecutorBusy || effect?.isBetweenGates == true else { return }
            quietCount = progress == before ? quietCount + 1 : 0
            if let effect, isStrict, quietCount > Self.quietLimit {
                stuckReason = .unseenWait(effect: effect.name)
                return
            }
            // Rounds count too, because on a busy main actor the time limit alone would give an
            // effect too few chances.
            if let deadline, round > 2 * Self.quietLimit, deadline < .now {
                stuckReason = .noProgress(limit: timeLimit)
                return
            }
            deadline = deadline ?? .now + timeLimit
            if quietCount > Self.quietLimit { try? await Task.sleep(for: .milliseconds(1)) }
            await waitForMainQueue(rounds: 8)
        }
    }
}

extension RunningEffect {
    /// Whether its task is under way, with no part of it parked.
    fileprivate var isBetweenGates: Bool { hasTask && parkedCount == 0 }
}

/// Suspends until the main queue has run what it holds, and what that adds, `rounds` deep.
@MainActor
package func letMainQueueRun(rounds: Int) async {
    guard #available(iOS 18, tvOS 18, watchOS 11, visionOS 2, *) else {
        return await wait(rounds: rounds)
    }
    // With this executor, waking the caller takes no trip through another thread. Getting on it and
    // off it takes a round each.
    await withTaskExecutorPreference(MainThreadExecutor()) { await wait(rounds: rounds - 2) }
}

private func wait(rounds: Int) async {
    if rounds > 0 { await withUnsafeContinuation { resume($0, afterRounds: rounds) } }
}

private func resume(_ continuation: UnsafeContinuation<Void, Never>, afterRounds rounds: Int) {
    if rounds == 0 { return continuation.resume() }
    DispatchQueue.main.async { resume(continuation, afterRounds: rounds - 1) }
}
