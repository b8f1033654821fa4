/// Where a task waits for a value, in a way that an ``EffectClock`` can see.
///
/// A fake service gets one from ``EffectClock/park(_:)`` for each request, and opens it when a test
/// or the explorer chooses to answer.
@MainActor
public final class Gate<Value: Sendable> {
    fileprivate var continuation: CheckedContinuation<Value, any Error>?
    private let job: Job?

    fileprivate init(job: Job?) {
        self.job = job
    }

    /// Whether the task still waits: the gate has not been opened, nor the task cancelled.
    public var isAwaited: Bool { continuation != nil }

    /// Wakes the task with `result`. Does nothing if it no longer waits.
    public func open(with result: Result<Value, any Error>) {
        guard let continuation = continuation.take() else { return }
        guard let job else { return continuation.resume(with: result) }
        job.clock.turns.begin { continuation.resume(with: result) }
    }

    fileprivate func cancel() {
        open(with: .failure(CancellationError()))
    }
}

extension EffectClock {
    /// Suspends until the gate handed to `keep` is opened. Meanwhile the effect counts as settled.
    ///
    /// - Throws: The gate's error; `CancellationError` if the task is cancelled; or
    ///   ``EffectError/parkedInChildTask``.
    public func park<Value>(_ keep: (Gate<Value>) -> Void) async throws -> Value {
        try Task.checkCancellation()
        let job = try jobToPark()
        let gate = Gate<Value>(job: job)
        return try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation { continuation in
                gate.continuation = continuation
                keep(gate)
                if job != nil { turns.end() }
            }
        } onCancel: {
            // At once when a store cancels an effect, so that its turn is counted.
            System.onMainActor { gate.cancel() }
        }
    }

    /// The effect whose turn ends if the caller parks; `nil` if the caller is not counted.
    private func jobToPark() throws(EffectError) -> Job? {
        guard let job = Job.current, job.clock === self, !job.isListener else { return nil }
        if job.ownsCurrentTask { return job }
        if isVirtual, job.isLive { throw .parkedInChildTask }
        return nil
    }
}
