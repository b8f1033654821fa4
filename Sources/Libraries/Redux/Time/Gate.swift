/// Where a task waits for a value, in a way that an ``EffectClock`` can see.
///
/// A fake service gets one from ``EffectClock/park(_:)`` for each request, and opens it when a test
/// chooses to answer.
@MainActor
public final class Gate<Value: Sendable> {
    /// The effect whose turn ends while the task waits. It is `nil` if the clock does not count the
    /// task.
    private let effect: RunningEffect?
    private var result: Result<Value, any Error>?
    private var continuation: UnsafeContinuation<Void, Never>?

    fileprivate init(parking effect: RunningEffect?) {
        self.effect = effect
    }

    /// Whether the task still waits: the gate has not been opened, nor the task cancelled.
    public var isAwaited: Bool { continuation != nil }

    /// Wakes the task with `result`. Does nothing if it no longer waits.
    public func open(with result: Result<Value, any Error>) {
        guard isAwaited else { return }
        self.result = result
        wake()
    }

    fileprivate func wait(onceParked: (Gate) -> Void) async throws -> Value {
        await withTaskCancellationHandler {
            await withUnsafeContinuation { continuation in
                // Getting here can take a hop, in which a cancellation has found nothing to wake.
                guard !Task.isCancelled else { return continuation.resume() }
                self.continuation = continuation
                effect?.parkedCount += 1
                onceParked(self)
                effect?.clock.endTurn()
            }
        } onCancel: {
            // This runs at once when a store cancels an effect, so that its last turn is counted.
            System.onMainActor { self.wake() }
        }
        guard let result = result.take() else { throw CancellationError() }
        return try result.get()
    }

    private func wake() {
        guard let continuation = continuation.take() else { return }
        guard let effect else { return continuation.resume() }
        effect.clock.beginTurn(of: effect) {
            effect.parkedCount -= 1
            continuation.resume()
        }
    }
}

extension EffectClock {
    /// Suspends until the gate handed to `keep` is opened. Meanwhile the effect counts as settled.
    ///
    /// - Throws: The gate's error; `CancellationError` if the task is cancelled; or
    ///   ``EffectError/parkedInChildTask``.
    public func park<Value>(_ keep: (Gate<Value>) -> Void) async throws -> Value {
        try Task.checkCancellation()
        return try await Gate(parking: effectToPark()).wait(onceParked: keep)
    }

    /// The effect whose turn the calling task is taking, if it is taking one.
    private func effectToPark() throws(EffectError) -> RunningEffect? {
        guard let effect = RunningEffect.current, effect.clock === self else {
            scheduler?.observe(.untrackedTaskParked)
            return nil
        }
        if effect.isListener { return nil }
        // A child task inherits the executor, and a `Task {}` does not.
        if effect.ownsCurrentTask
            || scheduler != nil && busyEffects.executor?.ownsCurrentTask == true
        {
            return effect
        }
        becomeReal()
        guard isVirtual, effect.isLive else { return nil }
        hooks?.observe(.untrackedTaskParked)
        // A scheduler reports such a task itself, and must not send the app down its `catch`.
        if scheduler == nil { throw .parkedInChildTask }
        return nil
    }
}
