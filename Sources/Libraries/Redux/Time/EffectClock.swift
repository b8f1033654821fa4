/// The one clock that everything in a store waits on, in real or virtual time.
///
/// The clock counts the effects that are running, so it *knows* when all have finished or parked
/// on it. In virtual time it also runs them one at a time, first in first out, so the same inputs
/// always give the same order of actions; and all on the main thread, which is much faster.
@MainActor
public final class EffectClock {
    package private(set) var isVirtual: Bool
    /// Whether a virtual clock turns into a real one once an effect waits for something that it
    /// cannot see, such as a child task or the network. Otherwise no timer would fire meanwhile.
    package var mayBecomeReal = false
    package let busyEffects: BusyEffects
    @usableFromInline package weak var hooks: (any TestHooks)?

    /// In a real clock, this is the moment at which `offset` was the time.
    private let origin: ContinuousClock.Instant = .now
    private var offset: Duration
    private var timers = TimerQueue()
    /// In a real clock, one task sleeps until the soonest timer.
    private var alarm: (timer: TimerQueue.Timer, task: Task<Void, Never>)?

    private init(isVirtual: Bool, now: Duration) {
        self.isVirtual = isVirtual
        offset = now
        busyEffects = BusyEffects(executor: isVirtual ? MainThreadExecutor() : nil)
    }

    deinit {
        alarm?.task.cancel()
    }

    /// A clock that runs by itself, from the system's current time.
    public static func real() -> EffectClock {
        EffectClock(isVirtual: false, now: System.timeSince1970)
    }

    /// A clock that moves only when it is advanced.
    public static func virtual(startingAt now: Duration = .zero) -> EffectClock {
        EffectClock(isVirtual: true, now: now)
    }

    /// The clock of the calling effect or, outside any effect, a real one.
    package static var current: EffectClock { RunningEffect.current?.clock ?? .real() }

    /// The time since the start of 1970, UTC. It never goes back.
    public var now: Duration {
        isVirtual ? offset : offset + origin.duration(to: .now)
    }

    /// Suspends until `duration` has passed on this clock, or the task is cancelled.
    public func sleep(for duration: Duration) async throws {
        var timer: TimerQueue.Timer?
        defer { timer.map(cancel) }
        try await park { (gate: Gate<Void>) in
            timer = schedule(after: duration, owner: .current) { gate.open(with: .success(())) }
        }
    }

    /// Returns when every effect has finished or is parked on this clock. No time is skipped.
    ///
    /// It returns early if the calling task is cancelled.
    public func settle() async {
        if let scheduler { return await scheduler.settle() }
        guard mayBecomeReal, !busyEffects.isIdle else { return await busyEffects.waitUntilIdle() }
        let watchdog = Task {
            try await Task.sleep(for: .seconds(1))
            becomeReal()
        }
        await busyEffects.waitUntilIdle()
        watchdog.cancel()
    }

    /// Skips `duration`. Whatever falls due on the way happens in order, each at its own time.
    ///
    /// If the calling task is cancelled, it returns early and leaves the clock where it has got to.
    public func advance(by duration: Duration) async {
        let target = now + duration
        await fireTimers { due in due <= target }
        if !Task.isCancelled { skip(to: target) }
    }

    /// Skips from timer to timer for as long as `shouldFire` accepts the next one, and lets the
    /// effects settle before and after each. Everything that advances time does it by this loop.
    package func fireTimers(while shouldFire: (_ due: Duration) -> Bool) async {
        await settle()
        // A cancelled task does not wait for the effects, so their time-outs must not fire.
        while !Task.isCancelled, let next = timers.next, shouldFire(next.due) {
            fire(next)
            await settle()
        }
    }

    /// Goes on from the present time as a real clock, if it may.
    func becomeReal() {
        guard exchange(&mayBecomeReal, with: false) else { return }
        isVirtual = false
        offset -= origin.duration(to: .now)
        setAlarm()
    }

    // MARK: Turns

    /// The hooks, if they have taken over the turns.
    var scheduler: (any TestHooks)? { hooks?.schedulesEffects == true ? hooks : nil }

    /// Calls `resume`, which starts or wakes the effect's task, when it is that effect's turn.
    func beginTurn(of effect: RunningEffect, resume: @escaping @MainActor () -> Void) {
        guard let scheduler else { return busyEffects.beginTurn(resume) }
        scheduler.schedule(effect, resume: resume)
    }

    func endTurn() {
        if scheduler == nil { busyEffects.endTurn() }
    }

    func startTask(_ work: @escaping @MainActor () async -> Void) -> Task<Void, Never> {
        busyEffects.executor?.startTask(work) ?? Task { await work() }
    }

    // MARK: Timers

    /// How long each timer has left, and the effect that set it, soonest first.
    package var pendingTimers: [(delay: Duration, owner: RunningEffect?)] {
        timers.all.map { ($0.due - now, $0.owner) }
    }

    package var nextDelay: Duration? {
        timers.next.map { $0.due - now }
    }

    @discardableResult
    package func schedule(
        after delay: Duration,
        owner: RunningEffect? = nil,
        _ fire: @escaping @MainActor () -> Void
    ) -> TimerQueue.Timer {
        defer { setAlarm() }
        return timers.insert(due: now + max(delay, .zero), owner: owner, fire: fire)
    }

    package func cancel(_ timer: TimerQueue.Timer) {
        timers.remove(timer)
        setAlarm()
    }

    /// Moves the time on, and fires no timer.
    package func skip(to time: Duration) {
        offset += max(time - now, .zero)
        alarm.take()?.task.cancel()
        setAlarm()
    }

    private func fire(_ timer: TimerQueue.Timer) {
        let fire = timers.remove(timer)
        skip(to: timer.due)
        fire?()
    }

    private func setAlarm() {
        guard !isVirtual, alarm?.timer !== timers.next else { return }
        alarm?.task.cancel()
        alarm = timers.next.map { timer in
            let deadline = origin + (timer.due - offset)
            let task = Task { [weak self] in
                try? await Task.sleep(until: deadline)
                if !Task.isCancelled { self?.fire(timer) }
            }
            return (timer, task)
        }
    }
}
