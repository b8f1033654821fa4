/// One effect that has been started: its task, its timer, and the means to stop both.
@MainActor
@usableFromInline
package final class RunningEffect {
    package enum Work {
        /// An action that waits in the queue, or for a timer.
        case action(Any)
        case task
        /// A task that no clock waits for.
        case listener
        /// A timer after which something that has failed is tried again.
        case retry
    }

    package let work: Work
    package let traits: EffectTraits
    /// The effect's place among its store's effects, in the order that they were started.
    package let serial: Int
    /// The serial number of the effect that started this one itself, and not by an action.
    package let parentSerial: Int?
    let clock: EffectClock
    /// An effect is live until it finishes or is cancelled.
    package private(set) var isLive = true
    /// Whether its id was cancelled, but it runs to its end.
    package private(set) var isGivenUp = false
    private(set) var hasTimedOut = false
    /// How many of its tasks are at a gate, or waiting for their turn to leave one.
    package internal(set) var parkedCount = 0

    private let registry: EffectRegistry
    private var timer: TimerQueue.Timer?
    private var timeout: (limit: Duration, onExpiry: @MainActor () -> Void)?
    private var task: Task<Void, Never>?
    /// Tells the effect's own task from its children. An `UnsafeCurrentTask` must not be kept.
    private var taskHash: Int?

    init(_ work: Work, traits: EffectTraits, serial: Int, registry: EffectRegistry) {
        self.work = work
        self.traits = traits
        self.serial = serial
        self.registry = registry
        clock = registry.clock
        parentSerial = Self.current?.serial
    }

    /// The effect that the calling task belongs to.
    static var current: RunningEffect? { TaskOrigin.current?.effect }

    /// What messages call it.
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

    /// Whether the effect may never end, so that nothing should wait for it.
    package var mayLastForEver: Bool {
        if case .retry = work { true } else { isListener }
    }

    /// Whether its actions are to be delivered.
    var isWanted: Bool { isLive && !isGivenUp }

    // MARK: Its task

    /// Whether its task has started and not ended, which can outlast its cancellation.
    package var hasTask: Bool { task != nil }

    /// Whether the caller runs in the effect's own task, and not in one that it started.
    var ownsCurrentTask: Bool { Self.currentTaskHash == taskHash }

    private nonisolated static var currentTaskHash: Int? { withUnsafeCurrentTask { $0?.hashValue } }

    /// Runs `body` in a task, as soon as the clock gives this effect its turn.
    func startTask(_ body: @escaping @MainActor () async -> Void) {
        if isListener { return createTask(body) }
        clock.beginTurn(of: self) { self.createTask(body) }
    }

    private func createTask(_ body: @escaping @MainActor () async -> Void) {
        task = TaskOrigin.$current.withValue(TaskOrigin(effect: self, clock: clock)) {
            clock.startTask { [self] in
                taskHash = Self.currentTaskHash
                if isLive { await body() }
                task = nil
                taskHash = nil
                finish()
                if !isListener { clock.endTurn() }
            }
        }
    }

    // MARK: Its timer

    func setTimer(after delay: Duration, fire: @escaping @MainActor () -> Void) {
        timer = clock.schedule(after: delay, owner: self, fire)
    }

    /// Cancels the effect when the process has run for `limit`, and then calls `onExpiry`.
    func setTimeout(_ limit: Duration, onExpiry: @escaping @MainActor () -> Void) {
        timeout = (limit, onExpiry)
        restartTimeout()
    }

    func restartTimeout() {
        guard let limit = timeout?.limit else { return }
        timer.map(clock.cancel)
        // Virtual time cannot pass while the process is stopped, so one step will do.
        wait(out: Countdown(limit, step: clock.isVirtual ? limit : max(limit / 15, .seconds(1))))
    }

    private func wait(out countdown: Countdown) {
        guard let timeout else { return }
        let start = clock.now
        let step = countdown.nextStep ?? .zero
        setTimer(after: step) { [self] in
            var rest = countdown
            rest.count(clock.isVirtual ? step : clock.now - start)
            guard rest.nextStep == nil else { return wait(out: rest) }
            hasTimedOut = true
            cancel()
            timeout.onExpiry()
        }
    }

    // MARK: Its end

    /// Ends the effect, and returns whether it was still live.
    @discardableResult
    func finish() -> Bool {
        guard isLive else { return false }
        isLive = false
        timeout = nil
        timer.take().map(clock.cancel)
        registry.remove(self)
        return true
    }

    /// Gives the effect up, as cancelling its id does.
    package func giveUp() {
        if traits.runsToItsEnd { isGivenUp = true } else { cancel() }
    }

    package func cancel() {
        if finish() { task?.cancel() }
    }
}

/// Where a task came from. Child tasks and `Task {}` inherit it, as a task-local value.
@usableFromInline
package final class TaskOrigin: Sendable {
    @TaskLocal package static var current: TaskOrigin?

    /// The effect is `nil` for a task that belongs to no effect.
    package let effect: RunningEffect?

    @MainActor
    package init(effect: RunningEffect?, clock: EffectClock) {
        self.effect = effect
        clock.hooks?.observe(.taskOrigin(self))
    }
}

/// What an effect's work can learn of its own effect, and do to it.
@MainActor
package enum CurrentEffect {
    /// Whether the effect was given up, and goes on only because it runs to its end.
    package static var isGivenUp: Bool { RunningEffect.current?.isGivenUp ?? false }

    /// Whether the current effect was cancelled by its time-out.
    package static var hasTimedOut: Bool { RunningEffect.current?.hasTimedOut ?? false }

    /// Gives it its whole time-out again, for a next step that deserves one of its own.
    package static func restartTimeout() {
        RunningEffect.current?.restartTimeout()
    }
}
