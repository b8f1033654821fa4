import Redux

/// Ends the wait for an effect that is stuck on something that its virtual clock cannot see.
@MainActor
struct Watchdog {
    let effects: BusyEffects
    let limit: Duration

    var explanation: String {
        """
        An effect neither finished nor parked in \(limit) of real time. It probably awaits \
        something that the virtual clock cannot see: wait with the clock's `sleep(for:)` or `park`, \
        or use `.listen`.
        """
    }

    /// Runs `work`, and cancels it if no effect makes progress for the whole limit.
    ///
    /// - Returns: Whether the work had to be cancelled.
    func isStuck(running work: @escaping @MainActor () async -> Void) async -> Bool {
        await withTaskGroup(of: Bool.self) { group in
            group.addTask {
                await work()
                return false
            }
            group.addTask { await waitUntilStuck() }
            defer { group.cancelAll() }
            return await group.next() == true
        }
    }

    /// Returns `false` if the task is cancelled first.
    private func waitUntilStuck() async -> Bool {
        while true {
            let progress = effects.endedTurnCount
            // The limit is waited out in slices, so that an effect gets many chances to run even on
            // a busy main actor.
            for _ in 0..<20 {
                do { try await Task.sleep(for: limit / 20) } catch { return false }
            }
            if !effects.isIdle, effects.endedTurnCount == progress { return true }
        }
    }
}
