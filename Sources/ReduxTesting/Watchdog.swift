import Redux

/// Ends the wait for an effect that is stuck on something that its virtual clock cannot see.
@MainActor
final class Watchdog {
    let limit: Duration
    private var watched: [ObjectIdentifier: Turns] = [:]

    init(limit: Duration) {
        self.limit = limit
    }

    var explanation: String {
        """
        An effect neither finished nor parked in \(limit) of real time. It probably awaits \
        something that the virtual clock cannot see: wait with the clock's `sleep(for:)` or `park`.
        """
    }

    func add(_ clock: EffectClock) {
        watched[ObjectIdentifier(clock)] = clock.turns
    }

    func remove(_ clock: EffectClock) {
        watched[ObjectIdentifier(clock)] = nil
    }

    /// Runs `body`, and abandons each clock that makes no progress for the whole limit.
    func watch<Result>(_ body: () async -> Result) async -> Result {
        let task = Task {
            while !Task.isCancelled {
                let earlier = watched.values.map { (turns: $0, progress: $0.endedCount) }
                // In slices, so that even on a busy main actor an effect gets many chances to run.
                for _ in 0..<20 where !Task.isCancelled {
                    try? await Task.sleep(for: limit / 20)
                }
                for (turns, progress) in earlier where !Task.isCancelled {
                    if !turns.isIdle, turns.endedCount == progress { turns.abandon() }
                }
            }
        }
        defer { task.cancel() }
        return await body()
    }
}
