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
        let owner = Job.current.flatMap { $0.clock === clock ? $0 : nil }
        let isCounted =
            owner.map { $0.ownsCurrentTask || clock.turns.countsCurrentChildTask } ?? false
        job = isCounted && owner?.isListener == false ? owner : nil
        guard clock.isVirtual, !isCounted, owner?.isListener != true else { return }
        // The explorer ends its search for any such task, and must not send the app down its `catch`.
        if clock.turns.conductor != nil {
            clock.lookout?.hasSeenStrayPark = true
        } else if owner?.isLive == true {
            clock.lookout?.hasSeenStrayPark = true
            throw EffectError.parkedInChildTask
        }
    }

    var isAwaited: Bool { continuation != nil }

    /// Suspends until ``end()``, or until the task is cancelled.
    @usableFromInline
    func wait(onceParked: () -> Void) async {
        job?.parkedCount += 1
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
        guard let job else { return continuation.resume() }
        func resume() {
            job.parkedCount -= 1
            continuation.resume()
        }
        if job.clock.turns.beginIfFree() { resume() } else { job.clock.turns.enqueue(job, resume) }
    }
}
