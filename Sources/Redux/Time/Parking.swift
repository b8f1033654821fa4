/// One task's wait at a ``Gate``, and what that means for its effect's turn.
@MainActor
@usableFromInline
final class Parking {
    /// The effect whose turn ends while the task waits; `nil` if the task is not counted.
    private let job: Job?
    private var isCancelled = false
    private var continuation: UnsafeContinuation<Void, Never>?

    @usableFromInline
    init(on clock: EffectClock) throws {
        try Task.checkCancellation()
        guard let owner = Job.current, owner.clock === clock else {
            job = nil
            if clock.turns.conductor != nil { clock.lookout?.hasSeenStrayPark = true }
            return
        }
        let isCounted = owner.ownsCurrentTask || clock.turns.countsCurrentChildTask
        job = isCounted && !owner.isListener ? owner : nil
        guard !isCounted, !owner.isListener, clock.isVirtual, owner.isLive else { return }
        clock.lookout?.hasSeenStrayPark = true
        // The explorer ends its search for such a task, and must not send the app down its `catch`.
        if clock.turns.conductor == nil { throw EffectError.parkedInChildTask }
    }

    var isAwaited: Bool { continuation != nil }

    /// Suspends until ``end()``, or until the task is cancelled.
    @usableFromInline
    func wait(onceParked: () -> Void) async {
        await withTaskCancellationHandler {
            await withUnsafeContinuation { continuation in
                // Getting here can take a hop, in which the handler has found nothing to wake.
                guard !isCancelled else { return continuation.resume() }
                self.continuation = continuation
                job?.parkedCount += 1
                onceParked()
                job?.clock.turns.end()
            }
        } onCancel: {
            // At once when a store cancels an effect, so that its turn is counted.
            System.onMainActor {
                self.isCancelled = true
                self.end()
            }
        }
    }

    @usableFromInline
    func end() {
        guard let continuation = continuation.take() else { return }
        guard let job else { return continuation.resume() }
        func resume() {
            job.parkedCount -= 1
            continuation.resume()
        }
        if job.clock.turns.beginIfFree() { resume() } else { job.clock.turns.enqueue(job, resume) }
    }
}
