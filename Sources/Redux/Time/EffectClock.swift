/// The one clock that everything in a store waits on, in real or virtual time.
///
/// The clock counts the effects that are running, so it *knows* when all have finished or parked
/// on it. In virtual time it also runs them one at a time, first in first out, so the same inputs
/// always give the same order of actions; and all on the main thread, which is much faster.
@MainActor
public final class EffectClock {
    package let isVirtual: Bool
    /// When `offset` was the time, in a real clock.
    private let origin: ContinuousClock.Instant = .now
    #if !DEBUG
        @exclusivity(unchecked)
    #endif
    private var offset: Duration
    #if !DEBUG
        @exclusivity(unchecked)
    #endif
    private var timers = TimerQueue()
    private var alarm: (timer: TimerQueue.Timer, task: Task<Void, Never>)?
    package let turns: Turns
    #if !DEBUG
        @exclusivity(unchecked)
    #endif
    package var lookout: Lookout?

    private init(isVirtual: Bool, now: Duration) {
        self.isVirtual = isVirtual
        offset = now
        turns = Turns(isVirtual: isVirtual)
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

    /// That of the calling effect; outside any, a real one.
    @usableFromInline package static var current: EffectClock { Job.current?.clock ?? .real() }

    /// The time since the start of 1970, UTC. It never goes back.
    public var now: Duration {
        isVirtual ? offset : offset + realTimeElapsed
    }

    /// Out of line, so that virtual time does not pay for setting up an `Instant`.
    private var realTimeElapsed: Duration {
        @inline(never) get { origin.duration(to: .now) }
    }

    /// Suspends until `duration` has passed on this clock, or the task is cancelled.
    public func sleep(for duration: Duration) async throws {
        var timer: TimerQueue.Timer?
        defer { timer.map(cancel) }
        try await park { (gate: Gate<Void>) in
            timer = schedule(after: duration) { gate.open(with: .success(())) }
            timer?.owner = Job.current
        }
    }

    /// Returns when every effect has finished or is parked on this clock. No time is skipped.
    ///
    /// It returns early if the calling task is cancelled.
    public func settle() async {
        if !turns.becomeIdle() { await turns.waitUntilIdle() }
    }

    /// Skips `duration`. Whatever falls due on the way happens in order, each at its own time.
    ///
    /// If the calling task is cancelled, it returns early and leaves the clock where it has got to.
    public func advance(by duration: Duration) async {
        let target = now + duration
        if !turns.becomeIdle() { await turns.waitUntilIdle() }
        while let next = timers.next, next.due <= target, !Task.isCancelled {
            fireNextTimer()
            if !turns.becomeIdle() { await turns.waitUntilIdle() }
        }
        if !Task.isCancelled { skip(to: target) }
    }

    // MARK: Timers

    /// How long each timer has left, soonest first.
    package var pendingDelays: [Duration] {
        timers.all.map { $0.due - now }
    }

    /// The same, each with the effect that set it.
    package var pendingTimers: [(delay: Duration, owner: Job?)] {
        timers.all.map { ($0.due - now, $0.owner) }
    }

    package var nextDelay: Duration? {
        timers.next.map { $0.due - now }
    }

    @discardableResult
    @usableFromInline
    package func schedule(
        after delay: Duration,
        _ fire: @escaping @MainActor () -> Void
    ) -> TimerQueue.Timer {
        defer { setAlarm() }
        return timers.insert(due: now + max(delay, .zero), delay: delay, fire)
    }

    package func cancel(_ timer: TimerQueue.Timer) {
        timers.remove(timer)
        setAlarm()
    }

    /// Makes `timer` fire just when `other` would have.
    package func move(_ timer: TimerQueue.Timer, toPlaceOf other: TimerQueue.Timer) -> TimerQueue
        .Timer?
    {
        timers.remove(timer).map { timers.insert(inPlaceOf: other, $0) }
    }

    /// Only for a virtual clock under the explorer.
    func rewind(to time: Duration) {
        offset = time
    }

    /// Skips to the soonest timer and fires it.
    package func fireNextTimer() {
        guard let next = timers.next else { return }
        let fire = timers.remove(next)
        skip(to: next.due)
        fire?()
        setAlarm()
    }

    package func skip(to time: Duration) {
        offset += max(time - now, .zero)
        guard !isVirtual else { return }
        alarm.take()?.task.cancel()
        setAlarm()
    }

    /// In real time, keeps one task asleep until the soonest timer.
    private func setAlarm() {
        guard !isVirtual, alarm?.timer !== timers.next else { return }
        alarm?.task.cancel()
        alarm = timers.next.map { timer in
            let deadline = origin + (timer.due - offset)
            let task = Task { [weak self] in
                try? await Task.sleep(until: deadline)
                if !Task.isCancelled { self?.fireNextTimer() }
            }
            return (timer, task)
        }
    }
}
