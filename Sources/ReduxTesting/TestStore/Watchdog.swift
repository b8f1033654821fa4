import Redux

/// Ends the wait for an effect that is stuck on something that its virtual clock cannot see.
@MainActor
struct Watchdog {
    let turns: Turns
    let limit: Duration

    var explanation: String {
        """
        An effect neither finished nor parked in \(limit) of real time. It probably awaits \
        something that the virtual clock cannot see: wait with the clock's `sleep(for:)` or `park`, \
        or use `.listen`.
        """
    }

    /// Runs `body`, and abandons the clock if it makes no progress for the whole limit.
    func watch(_ body: () async -> Void) async {
        let task = Task {
            while !Task.isCancelled {
                let progress = turns.endedCount
                // In slices, so that even on a busy main actor an effect gets many chances to run.
                for _ in 0..<20 where !Task.isCancelled {
                    try? await Task.sleep(for: limit / 20)
                }
                if !Task.isCancelled, !turns.isIdle, turns.endedCount == progress {
                    turns.abandon()
                }
            }
        }
        defer { task.cancel() }
        await body()
    }
}
