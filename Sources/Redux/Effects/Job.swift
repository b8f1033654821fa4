/// One running effect: its task, its timer, and the means to stop both.
@MainActor
final class Job {
    /// The job that the current task belongs to. Child tasks inherit it.
    @TaskLocal static var current: Job?

    let serial: Int
    let ids: [EffectID]
    let clock: EffectClock
    var runsToItsEnd: Bool = false
    var hasTimedOut: Bool = false
    private(set) var isLive: Bool = true
    /// Whether it was cancelled, but runs to its end.
    private(set) var isGivenUp: Bool = false
    /// Set while the job is parked at a gate: wakes it with `CancellationError`.
    var interrupt: (@MainActor () -> Void)?

    private let describeWork: @MainActor () -> String
    private weak var registry: JobRegistry?
    private var timer: TimerQueue.Timer?
    private(set) var restartTimer: (@MainActor (Job) -> Void)?
    private var task: Task<Void, Never>?
    private var ownTask: UnsafeCurrentTask?

    init(
        serial: Int,
        ids: [EffectID],
        registry: JobRegistry,
        describeWork: @escaping @MainActor () -> String
    ) {
        self.serial = serial
        self.ids = ids
        self.registry = registry
        self.describeWork = describeWork
        clock = registry.clock
    }

    var summary: EffectSummary {
        EffectSummary(
            name: ids.first.map { "the effect \"\($0)\"" } ?? describeWork(),
            timeLeft: timer.map { $0.due - clock.now })
    }

    /// Whether the caller runs in the job's own task, and not in a child of it.
    var ownsCurrentTask: Bool {
        withUnsafeCurrentTask { $0 == ownTask }
    }

    func setTimer(after delay: Duration, fire: @escaping @MainActor () -> Void) {
        if let timer { clock.cancel(timer) }
        timer = clock.schedule(after: delay, fire)
        restartTimer = { $0.setTimer(after: delay, fire: fire) }
    }

    func start(_ work: @escaping @MainActor () async -> Void) {
        clock.turns.begin { [self] in
            task = Task {
                if isLive {
                    withUnsafeCurrentTask { ownTask = $0 }
                    await Job.$current.withValue(self) { await work() }
                }
                (task, ownTask) = (nil, nil)
                finish()
                clock.turns.end()
            }
        }
    }

    /// Ends the job, and returns whether it was still live.
    @discardableResult
    func finish() -> Bool {
        guard isLive else { return false }
        isLive = false
        if let timer { clock.cancel(timer) }
        restartTimer = nil
        registry?.remove(self)
        return true
    }

    /// What cancelling its id does.
    func giveUp() {
        if runsToItsEnd { isGivenUp = true } else { cancel() }
    }

    func cancel() {
        guard finish() else { return }
        task?.cancel()
        interrupt?()
    }
}

/// The effect that the calling task belongs to.
@MainActor
package enum CurrentEffect {
    /// Whether it was cancelled, and goes on only because of ``Effect/runningToItsEnd()``.
    package static var isGivenUp: Bool { Job.current?.isGivenUp ?? false }

    /// Whether it was its time-out that cancelled it.
    package static var hasTimedOut: Bool { Job.current?.hasTimedOut ?? false }

    /// Gives it its whole time-out again, for a next step that deserves one of its own.
    package static func restartTimeout() {
        if let job = Job.current { job.restartTimer?(job) }
    }
}

/// What test support can know of a running effect.
package struct EffectSummary: Hashable {
    package let name: String
    /// Until its delay ends or it times out.
    package let timeLeft: Duration?
}
