import Redux

/// Runs a virtual clock's effects for the explorer, and notices work that it does not run itself.
///
/// An effect's tasks are all on the main thread: in the clock's lane, or on the main queue. When
/// both are quiet, each task has ended, is parked, or waits for something that cannot be seen.
@MainActor
final class Conductor {
    private static let turnLimit = 100_000
    /// How often to find the main thread quiet before an effect counts as waiting for something else.
    private static let quietLimit = 100

    let clock = EffectClock.virtual()
    /// Whether work that cannot be seen is an obstruction. If not, it is waited for.
    var isStrict = true
    var obstruction: Obstruction?
    /// The only desks whose requests the app offers to answer, if those are known.
    var listedDesks: [ObjectIdentifier]?
    /// The effects that have had a turn since this was last emptied.
    var woken: [Job] = []

    private let timeLimit: Duration
    private var turns: [(job: Job, wake: @MainActor () -> Void)] = []

    init(timeLimit: Duration) {
        self.timeLimit = timeLimit
        clock.lookout = Lookout()
        clock.turns.isEager = true
        clock.turns.conductor = { [weak self] in self?.turns.append(($0, $1)) }
    }

    /// Grows whenever a task runs.
    var progress: Int { clock.turns.lane?.jobCount ?? 0 }

    var hasWork: Bool { !turns.isEmpty || isLaneBusy }

    var isLaneBusy: Bool { clock.turns.lane?.isEmpty == false }

    var hasStrayTask: Bool { clock.lookout?.hasStrayTask == true }

    /// What has been met so far. Ask only once the main queue has had its rounds.
    var finding: Obstruction? {
        for desk in clock.lookout?.calledDesks ?? []
        where !desk.isHeld || listedDesks?.contains(desk.id) == false {
            return .unlistedStub(desk.name)
        }
        guard isStrict else { return obstruction }
        if clock.lookout?.hasSeenStrayPark == true || hasStrayTask { return .strayTask }
        let wasDisturbed =
            clock.lookout?.hasSeenOutsideAction == true
            || clock.turns.lane?.wasWokenFromOutside == true
        return obstruction ?? (wasDisturbed ? .outsideWork : nil)
    }

    /// Lets `duration` pass, and gives every effect its turns on the way.
    func advance(by duration: Duration) async {
        let target = clock.now + duration
        for _ in 0..<Self.turnLimit {
            guard obstruction == nil else { return }
            if isLaneBusy {
                await runLane(for: nil)
            } else if !turns.isEmpty {
                let (job, wake) = turns.removeFirst()
                woken.append(job)
                watch(wake)
                clock.turns.lane?.drain()
                if isLaneBusy || job.isBetweenGates { await runLane(for: job) }
            } else if let delay = clock.nextDelay, clock.now + delay <= target {
                watch(clock.fireNextTimer)
            } else {
                return clock.skip(to: target)
            }
        }
        obstruction = .endlessLoop
    }

    /// Runs `body`, and keeps track of any task that it starts, unless the lookout has been sent away.
    @inline(__always)
    func watch<Value>(_ body: () -> Value) -> Value {
        guard let lookout = clock.lookout else { return body() }
        return lookout.watch(body)
    }

    /// Hands the clock back to itself, so that tasks that are still out there can end.
    func retire() {
        (clock.turns.conductor, clock.turns.isEager) = (nil, false)
        for (job, wake) in exchange(&turns, with: []) {
            if clock.turns.beginIfFree() { wake() } else { clock.turns.enqueue(job, wake) }
        }
    }

    /// Runs the lane until it is empty, and `job` has ended or parked.
    private func runLane(for job: Job?) async {
        let deadline = ContinuousClock.now + timeLimit
        var (quietCount, patience) = (0, 2 * Self.quietLimit)
        while true {
            let before = progress
            clock.turns.lane?.drain()
            guard isLaneBusy || job?.isBetweenGates == true else { return }
            quietCount = progress == before ? quietCount + 1 : 0
            if let job, isStrict, quietCount > Self.quietLimit {
                obstruction = .unseenWait(effect: job.name)
                return
            }
            // On a busy main actor, real time alone would give an effect too few chances.
            patience -= 1
            if patience < 0, deadline < .now {
                obstruction = .noProgress(limit: timeLimit)
                return
            }
            await System.letMainQueueRun(rounds: 8)
            if quietCount > Self.quietLimit { try? await Task.sleep(for: .milliseconds(1)) }
        }
    }
}

extension Job {
    /// Whether its task is under way, with no part of it parked.
    fileprivate var isBetweenGates: Bool { hasTask && parkedCount == 0 }
}
