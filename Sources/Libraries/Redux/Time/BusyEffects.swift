/// Counts the effects that are taking a turn, so that a clock knows when all of them are idle.
///
/// A turn lasts from when an effect is started or woken until it parks or finishes. Whoever starts
/// or wakes it begins the turn synchronously, so the count is never zero while work is on its way.
@MainActor
package final class BusyEffects {
    /// How many turns have ended, which is a measure of progress.
    package private(set) var endedTurnCount = 0
    /// What runs the effects' tasks. Only a virtual clock has one, and there the effects take their
    /// turns one at a time.
    package let executor: MainThreadExecutor?

    private var count = 0
    private var waitingForTurn: ArraySlice<@MainActor () -> Void> = []
    private var waitingForIdle: [CheckedContinuation<Void, Never>] = []

    init(executor: MainThreadExecutor?) {
        self.executor = executor
    }

    /// A listener takes no turns, but the executor shows when it has work to do.
    package var isIdle: Bool { count == 0 && executor?.isEmpty != false }

    package func beginTurn(_ resume: @escaping @MainActor () -> Void) {
        guard executor == nil || count == 0 else { return waitingForTurn.append(resume) }
        count += 1
        resume()
    }

    func endTurn() {
        endedTurnCount += 1
        if let resume = waitingForTurn.popFirst() {
            // A slice keeps what was popped alive until its storage goes.
            if waitingForTurn.isEmpty { waitingForTurn = [] }
            return resume()
        }
        // A turn that test hooks began was never counted.
        count = max(count - 1, 0)
        wakeWaitersIfIdle()
    }

    /// Returns early if the calling task is cancelled.
    func waitUntilIdle() async {
        if executor?.runsOnDemand == true { executor?.drain() }
        while !isIdle, !Task.isCancelled {
            executor?.didDrain = wakeWaitersIfIdle
            await withTaskCancellationHandler {
                await withCheckedContinuation { continuation in
                    waitingForIdle.append(continuation)
                    // Getting here can take a hop, during which the wait may have ended.
                    if isIdle || Task.isCancelled { wakeWaiters() }
                }
            } onCancel: {
                // The waiters that are not cancelled go on waiting.
                System.onMainActor { self.wakeWaiters() }
            }
        }
    }

    private func wakeWaitersIfIdle() {
        if !waitingForIdle.isEmpty, isIdle { wakeWaiters() }
    }

    private func wakeWaiters() {
        executor?.didDrain = nil
        for waiter in exchange(&waitingForIdle, with: []) {
            waiter.resume()
        }
    }
}
