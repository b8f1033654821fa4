/// Counts the effects that are running. A turn lasts until the effect parks or finishes.
///
/// Whoever starts or wakes an effect begins its turn synchronously, so the count is never zero
/// while work is on its way.
@MainActor
package final class Turns {
    /// How many turns have ended: a measure of progress.
    package private(set) var endedCount = 0

    /// Whether waiting runs the effects there and then, instead of leaving them to the main queue.
    /// It is much faster, but nothing runs between waits, and no other task during one.
    package var isEager = false {
        didSet { lane?.drainsItself = !isEager }
    }

    /// If set, it is handed each turn to begin, and judges for itself when that has ended. So an
    /// effect's child tasks can park too.
    #if !DEBUG
        @exclusivity(unchecked)
    #endif
    package var conductor: (@MainActor (Job, _ wake: @escaping @MainActor () -> Void) -> Void)?

    /// Only in virtual time, where effects also run one at a time.
    package let lane: Lane?
    #if !DEBUG
        @exclusivity(unchecked)
    #endif
    private var runningCount = 0
    private var waitingForTurn: ArraySlice<@MainActor () -> Void> = []
    private var waitingForIdle: [CheckedContinuation<Void, Never>] = []

    init(isVirtual: Bool) {
        lane = isVirtual ? Lane() : nil
    }

    /// A listener takes no turns, but in a lane it can be seen to have work to do.
    package var isIdle: Bool { runningCount == 0 && lane?.isEmpty != false }

    /// Whether the caller is a child task, which inherits the lane as `Task {}` does not, and may park.
    var countsCurrentChildTask: Bool { conductor != nil && lane?.ownsCurrentTask == true }

    func startTask(_ work: @escaping @MainActor () async -> Void) -> Task<Void, Never> {
        lane?.startTask(work) ?? Task { await work() }
    }

    /// Begins a turn, unless it must wait for another to end.
    package func beginIfFree() -> Bool {
        guard conductor == nil, lane == nil || runningCount == 0 else { return false }
        runningCount += 1
        return true
    }

    /// Calls `wake` when its turn begins.
    package func enqueue(_ job: Job, _ wake: @escaping @MainActor () -> Void) {
        if let conductor { conductor(job, wake) } else { waitingForTurn.append(wake) }
    }

    func end() {
        guard conductor == nil else { return }
        endedCount += 1
        if !waitingForTurn.isEmpty {
            let wake = waitingForTurn.removeFirst()
            // A slice keeps what was popped alive until its storage goes.
            if waitingForTurn.isEmpty { waitingForTurn = [] }
            return wake()
        }
        runningCount -= 1
        resumeWaitersIfIdle()
    }

    /// Does what can be done without suspending, and returns whether that was all.
    package func becomeIdle() -> Bool {
        if isEager { lane?.drain() }
        return isIdle
    }

    /// Returns early if the calling task is cancelled.
    func waitUntilIdle() async {
        while !isIdle, !Task.isCancelled {
            lane?.didDrain = resumeWaitersIfIdle
            lane?.drainsItself = true
            await withTaskCancellationHandler {
                await withCheckedContinuation { continuation in
                    waitingForIdle.append(continuation)
                    // Getting here can take a hop, during which the wait may have ended.
                    if isIdle || Task.isCancelled { resumeWaiters() }
                }
            } onCancel: {
                // The waiters that are not cancelled go on waiting.
                System.onMainActor { self.resumeWaiters() }
            }
        }
    }

    private func resumeWaitersIfIdle() {
        if !waitingForIdle.isEmpty, isIdle { resumeWaiters() }
    }

    private func resumeWaiters() {
        lane?.didDrain = nil
        lane?.drainsItself = !isEager
        for waiter in waitingForIdle {
            waiter.resume()
        }
        waitingForIdle.removeAll(keepingCapacity: true)
    }
}
