/// One running effect: its task, its timer, and the means to stop both.
@MainActor
package final class Job {
    package enum Work {
        /// An action that waits in the queue, or for a timer.
        case action(Any)
        case task
        /// A task that no clock waits for.
        case listener
    }

    package let work: Work
    let traits: EffectTraits
    let serial: Int
    let clock: EffectClock
    private(set) var isLive: Bool = true
    /// Whether it was cancelled, but runs to its end.
    private(set) var isGivenUp: Bool = false
    private(set) var hasTimedOut: Bool = false

    private weak var registry: JobRegistry?
    private var timer: TimerQueue.Timer?
    private var alarm: (delay: Duration, fire: @MainActor () -> Void)?
    private var task: Task<Void, Never>?
    /// Tells the job's own task from its children. An `UnsafeCurrentTask` must not be kept.
    private var taskHash: Int?

    init(_ work: Work, traits: EffectTraits, serial: Int, registry: JobRegistry) {
        self.work = work
        self.traits = traits
        self.serial = serial
        self.registry = registry
        clock = registry.clock
    }

    /// The job that the calling task belongs to.
    static var current: Job? { Trace.current?.job }

    /// For messages.
    package var name: String {
        if let id = traits.ids.first(where: { !$0.isOfWholeScope }) {
            return "the effect \"\(id)\""
        }
        if case .action(let action) = work { return "the delayed action \(action)" }
        return "asynchronous work"
    }

    package var isListener: Bool {
        if case .listener = work { true } else { false }
    }

    var summary: EffectSummary {
        EffectSummary(name: name, timeLeft: timer.map { $0.due - clock.now })
    }

    /// Whether the caller runs in the job's own task, and not in one that it started.
    var ownsCurrentTask: Bool {
        withUnsafeCurrentTask { $0?.hashValue == taskHash }
    }

    func setTimer(after delay: Duration, fire: @escaping @MainActor () -> Void) {
        alarm = (delay, fire)
        restartTimer()
    }

    func restartTimer() {
        if let timer { clock.cancel(timer) }
        timer = alarm.map { clock.schedule(after: $0.delay, $0.fire) }
    }

    func start(_ work: @escaping @MainActor () async -> Void) {
        if isListener { return launch(work) }
        clock.turns.begin { self.launch(work) }
    }

    private func launch(_ work: @escaping @MainActor () async -> Void) {
        task = Trace.$current.withValue(Trace(job: self)) {
            clock.turns.startTask { [self] in
                taskHash = withUnsafeCurrentTask { $0?.hashValue }
                if isLive { await work() }
                (task, taskHash) = (nil, nil)
                finish()
                if !isListener { clock.turns.end() }
            }
        }
    }

    /// Ends the job, and returns whether it was still live.
    @discardableResult
    func finish() -> Bool {
        guard isLive else { return false }
        (isLive, alarm) = (false, nil)
        restartTimer()
        registry?.remove(self)
        return true
    }

    /// What cancelling its id does.
    func giveUp() {
        if traits.runsToItsEnd { isGivenUp = true } else { cancel() }
    }

    func timeOut() {
        hasTimedOut = true
        cancel()
    }

    func cancel() {
        if finish() { task?.cancel() }
    }
}

/// What test support can know of a running effect.
package struct EffectSummary: Hashable {
    package let name: String
    /// Until its delay ends or it times out.
    package let timeLeft: Duration?
}
