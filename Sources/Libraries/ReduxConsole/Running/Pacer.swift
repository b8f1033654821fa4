import Redux

/// Makes the prompt's virtual clock follow real time.
///
/// The clock moves only between lines. So a session at the prompt is
/// exactly a script with `wait` lines, and `save` can write that script.
@MainActor
final class Pacer {
    /// The longest that the clock stands still, since a listener may read it at any time.
    private static let longestPause: Duration = .milliseconds(100)

    private let clock: EffectClock
    /// The real time that the clock has caught up with.
    private var lastCatchUp: ContinuousClock.Instant = .now

    init(_ clock: EffectClock) {
        self.clock = clock
    }

    /// Fires timers as they fall due, for as long as `read` takes.
    func keepTime<Value>(during read: () async -> Value) async -> Value {
        let ticker = Task {
            while clock.isVirtual {
                let pause = min(clock.nextDelay ?? Self.longestPause, Self.longestPause)
                try await Task.sleep(for: max(pause, .milliseconds(1)))
                // A task of its own is not cancelled half-way, which would lose time.
                await Task { await catchUp() }.value
            }
        }
        let value = await read()
        ticker.cancel()
        _ = await ticker.result
        await catchUp()
        return value
    }

    private func catchUp() async {
        guard clock.isVirtual else { return }
        // Whole milliseconds keep the saved `wait` lines short.
        let elapsed = Duration.milliseconds(lastCatchUp.duration(to: .now).wholeMilliseconds)
        lastCatchUp += elapsed
        await clock.advance(by: elapsed)
    }
}
