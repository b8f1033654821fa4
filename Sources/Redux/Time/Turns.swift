/// Counts the effects that are running. A turn lasts until the effect parks or finishes.
///
/// Whoever starts or wakes an effect begins its turn synchronously, so the count is never zero
/// while work is on its way.
@MainActor
package final class Turns {
    /// How many turns have ended: a measure of progress.
    package private(set) var endedCount: Int = 0
    package private(set) var isAbandoned: Bool = false

    private let oneAtATime: Bool
    private var runningCount: Int = 0
    private var waitingForTurn: ArraySlice<@MainActor () -> Void> = []
    private var waitingForIdle: [CheckedContinuation<Void, Never>] = []

    init(oneAtATime: Bool) {
        self.oneAtATime = oneAtATime
    }

    package var isIdle: Bool { runningCount == 0 }

    func begin(_ wake: @escaping @MainActor () -> Void) {
        if oneAtATime, !isIdle {
            waitingForTurn.append(wake)
        } else {
            runningCount += 1
            wake()
        }
    }

    func end() {
        endedCount += 1
        if let wake = waitingForTurn.popFirst() {
            // A slice keeps what was popped alive until its storage goes.
            if waitingForTurn.isEmpty { waitingForTurn = [] }
            return wake()
        }
        runningCount -= 1
        if isIdle { resumeWaiters() }
    }

    func waitUntilIdle() async {
        while !isIdle, !isAbandoned {
            await withCheckedContinuation { waitingForIdle.append($0) }
        }
    }

    /// Ends all waiting for good, because an effect is stuck on something that no clock can see.
    package func abandon() {
        isAbandoned = true
        resumeWaiters()
    }

    private func resumeWaiters() {
        for waiter in waitingForIdle {
            waiter.resume()
        }
        waitingForIdle.removeAll(keepingCapacity: true)
    }
}
