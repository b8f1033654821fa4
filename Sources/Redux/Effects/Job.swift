/// One running effect: its task, its timer, and the means to stop both.
@MainActor
@usableFromInline
package final class Job {
    @usableFromInline
    package enum Work {
        /// An action that waits in the queue, or for a timer.
        case action(Any)
        case task
        /// A task that no clock waits for.
        case listener
    }

    package let work: Work
    package let traits: EffectTraits
    package let serial: Int
    /// The effect that started this one itself, and not by an action. Only the explorer needs it.
    package let parentSerial: Int?
    let clock: EffectClock
    /// Where its registry keeps it.
    var place = 0
    private(set) var isLive = true
    /// Whether it was cancelled, but runs to its end.
    package internal(set) var isGivenUp = false
    private(set) var hasTimedOut = false
    /// How many of its tasks are at a gate, or waiting for their turn to leave one.
    package internal(set) var parkedCount = 0

    var timer: TimerQueue.Timer?
    /// Starts another job like this one. Only the explorer needs it.
    @usableFromInline var startAgain: (@MainActor () -> Job?)?

    private let registry: JobRegistry
    private var timeout: (limit: Duration, expire: @MainActor () -> Void)?
    private var task: Task<Void, Never>?
    /// Tells the job's own task from its children. An `UnsafeCurrentTask` must not be kept.
    private var taskHash: Int?

    init(_ work: Work, traits: EffectTraits, serial: Int, registry: JobRegistry) {
        self.work = work
        self.traits = traits
        self.serial = serial
        self.registry = registry
        clock = registry.clock
        parentSerial = registry.isExplored ? Job.current?.serial : nil
    }

    /// The job that the calling task belongs to.
    static var current: Job? { Trace.current?.job }

    private nonisolated static var currentTaskHash: Int? { withUnsafeCurrentTask { $0?.hashValue } }

    /// For messages.
    package var name: String {
        if let id = traits.ids.first(where: { $0.owner != .scope }) {
            return "the effect \"\(id)\""
        }
        if case .action(let action) = work { return "the delayed action \(action)" }
        return "an effect with no id"
    }

    package var isListener: Bool {
        if case .listener = work { true } else { false }
    }

    /// Whether its task has started and not ended, which can outlast its cancellation.
    package var hasTask: Bool { task != nil }

    /// Whether its actions are to be delivered.
    @usableFromInline var isWanted: Bool { isLive && !isGivenUp }

    /// Runs `body` so that a task that it starts, as a subscriber may, is no child of this effect.
    @usableFromInline
    func outside(_ body: () -> Void) {
        Trace.$current.withValue(clock.lookout?.trace(for: nil), operation: body)
    }

    /// Whether the caller runs in the job's own task, and not in one that it started.
    var ownsCurrentTask: Bool {
        Self.currentTaskHash == taskHash
    }

    @usableFromInline
    func setTimer(after delay: Duration, fire: @escaping @MainActor () -> Void) {
        let timer = clock.schedule(after: delay, fire)
        if registry.isExplored { timer.owner = self }
        self.timer = timer
    }

    /// Calls `expire` when the process has run for `limit`.
    @usableFromInline
    func setTimeout(_ limit: Duration, expire: @escaping @MainActor () -> Void) {
        timeout = (limit, expire)
        restartTimeout()
    }

    func restartTimeout() {
        guard let timeout else { return }
        timer.map(clock.cancel)
        countDown(to: clock.now + timeout.limit)
    }

    /// A real clock counts in short steps, because a step that ends late is the only sign that the
    /// process was stopped. Such a step does not count.
    private func countDown(to deadline: Duration) {
        guard let timeout else { return }
        let start = clock.now
        let step = max(timeout.limit / 15, .seconds(1))
        let due = clock.isVirtual ? deadline : min(deadline, start + step)
        setTimer(after: due - start) { [self] in
            if clock.now - due > .seconds(1) {
                countDown(to: deadline + (clock.now - start))
            } else if due < deadline {
                countDown(to: deadline)
            } else {
                timeout.expire()
            }
        }
    }

    /// `body` must call ``taskDidBegin()`` first and ``taskWillEnd()`` last. Wrapping it here would
    /// cost another asynchronous call.
    @usableFromInline
    func start(_ body: @escaping @MainActor () async -> Void) {
        if isListener || clock.turns.beginIfFree() { return launch(body) }
        clock.turns.enqueue(self) { self.launch(body) }
    }

    private func launch(_ body: @escaping @MainActor () async -> Void) {
        let trace = clock.lookout?.trace(for: self) ?? Trace(job: self)
        task = Trace.$current.withValue(trace) { clock.turns.startTask(body) }
    }

    /// Returns whether the work is still wanted.
    @usableFromInline
    func taskDidBegin() -> Bool {
        taskHash = Self.currentTaskHash
        return isLive
    }

    @usableFromInline
    func taskWillEnd() {
        (task, taskHash) = (nil, nil)
        finish()
        if !isListener { clock.turns.end() }
    }

    /// Ends the job, and returns whether it was still live.
    @discardableResult
    @usableFromInline
    func finish() -> Bool {
        guard isLive else { return false }
        (isLive, startAgain) = (false, nil)
        timeout = nil
        if let timer { clock.cancel(timer) }
        registry.remove(self)
        return true
    }

    /// What cancelling its id does.
    func giveUp() {
        if traits.runsToItsEnd { isGivenUp = true } else { cancel() }
    }

    /// Cancels it, and returns whether anyone wants to hear of that.
    @usableFromInline
    func timeOut() -> Bool {
        hasTimedOut = true
        cancel()
        return !isGivenUp
    }

    package func cancel() {
        if finish() { task?.cancel() }
    }
}
