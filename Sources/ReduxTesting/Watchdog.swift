import Redux

/// Ends the wait for an effect that is stuck on something that its virtual clock cannot see.
@MainActor
final class Watchdog {
    var clock: EffectClock?
    private let limit: Duration

    init(limit: Duration, clock: EffectClock? = nil) {
        self.limit = limit
        self.clock = clock
    }

    var explanation: String {
        """
        An effect neither finished nor parked in \(limit) of real time. It probably awaits \
        something that the virtual clock cannot see: wait with the clock's `sleep(for:)` or `park`.
        """
    }

    /// Runs `body`, and abandons the clock if it makes no progress for the whole limit.
    func watch<Result>(_ body: () async -> Result) async -> Result {
        let task = Task {
            while !Task.isCancelled {
                let (watched, progress) = (clock?.turns, clock?.turns.endedCount)
                try? await Task.sleep(for: limit)
                guard !Task.isCancelled, let watched, watched === clock?.turns else { continue }
                if !watched.isIdle, watched.endedCount == progress { watched.abandon() }
            }
        }
        defer { task.cancel() }
        return await body()
    }
}
