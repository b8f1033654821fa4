import Redux

/// Watches a virtual clock for tasks that it does not count.
///
/// Every task holds its task-local `TaskOrigin` for exactly as long as it lives. So an origin that
/// outlives the effect or the call that it was made for shows that a `Task {}` is still running.
@MainActor
final class UntrackedTaskMonitor: TestHooks {
    private struct WeakOrigin {
        weak var origin: TaskOrigin?
    }

    /// Whether a task that the clock does not count has tried to park.
    private(set) var hasSeenUntrackedPark = false
    private var origins: [WeakOrigin] = []

    /// Whether a `Task {}` has outlived the effect or the watched call that started it.
    var hasUntrackedTask: Bool {
        origins.removeAll { $0.origin == nil }
        return origins.contains { $0.origin.map { $0.effect?.hasTask != true } ?? false }
    }

    func observe(_ event: TestEvent) {
        switch event {
        case .taskOrigin(let origin): origins.append(WeakOrigin(origin: origin))
        case .untrackedTaskParked: hasSeenUntrackedPark = true
        case .action, .request: break
        }
    }

    // It only watches, so the clock keeps the turns.
    let schedulesEffects = false
    func schedule(_: RunningEffect, resume _: @escaping @MainActor () -> Void) {}
    func settle() {}
}

extension EffectClock {
    /// Runs `body` under an origin of its own, so that a monitor sees any task that it starts.
    func watchingTasks<Value>(startedBy body: () -> Value) -> Value {
        TaskOrigin.$current.withValue(TaskOrigin(effect: nil, clock: self), operation: body)
    }

    func watchingTasksAsync(startedBy body: () async -> Void) async {
        await TaskOrigin.$current.withValue(TaskOrigin(effect: nil, clock: self), operation: body)
    }
}
