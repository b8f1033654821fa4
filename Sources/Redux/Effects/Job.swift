/// One running effect: its task, its timer, and the means to stop both.
@MainActor
final class Job {
    /// The job that the current task belongs to. Child tasks inherit it.
    @TaskLocal static var current: Job?

    let serial: Int
    let ids: [EffectID]
    let clock: EffectClock
    private(set) var isLive: Bool = true
    /// Set while the job is parked at a gate: wakes it with `CancellationError`.
    var interrupt: (@MainActor () -> Void)?

    private let describeWork: @MainActor () -> String
    private weak var registry: JobRegistry?
    private var timer: TimerQueue.Key?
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
        timer = clock.schedule(after: delay, fire)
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
        registry?.remove(self)
        return true
    }

    func cancel() {
        guard finish() else { return }
        task?.cancel()
        interrupt?()
    }
}

/// What test support can know of a running effect.
package struct EffectSummary: Hashable {
    package let name: String
    /// Until its delay ends or it times out.
    package let timeLeft: Duration?
}
