/// One task's wait at a ``Gate``, and what that means for its effect's turn.
@MainActor
@usableFromInline
final class Parking {
    /// The effect whose turn ends while the task waits; `nil` if the task is not counted.
    private let job: Job?
    private var continuation: UnsafeContinuation<Void, Never>?

    @usableFromInline
    init(on clock: EffectClock) throws {
        try Task.checkCancellation()
        guard let job = Job.current, job.clock === clock, !job.isListener else {
            job = nil
            return
        }
        let isOwnTask = job.ownsCurrentTask
        if !isOwnTask, clock.isVirtual, job.isLive { throw EffectError.parkedInChildTask }
        self.job = isOwnTask ? job : nil
    }

    var isAwaited: Bool { continuation != nil }

    /// Suspends until ``end()``, or until the task is cancelled.
    @usableFromInline
    func wait(onceParked: () -> Void) async {
        await withTaskCancellationHandler {
            await withUnsafeContinuation { continuation in
                self.continuation = continuation
                onceParked()
                job?.clock.turns.end()
            }
        } onCancel: {
            // At once when a store cancels an effect, so that its turn is counted.
            System.onMainActor { self.end() }
        }
    }

    @usableFromInline
    func end() {
        guard let continuation = continuation.take() else { return }
        guard let turns = job?.clock.turns, !turns.beginIfFree() else {
            return continuation.resume()
        }
        turns.enqueue { continuation.resume() }
    }
}
