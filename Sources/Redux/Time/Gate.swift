/// Where a task waits for a value, in a way that an ``EffectClock`` can see.
///
/// A fake service gets one from ``EffectClock/park(_:)`` for each request, and opens it when a test
/// or the explorer chooses to answer.
@MainActor
public final class Gate<Value: Sendable> {
    @usableFromInline let parking: Parking
    @usableFromInline let deliver: (Result<Value, any Error>) -> Void

    @inlinable
    init(_ parking: Parking, deliver: @escaping (Result<Value, any Error>) -> Void) {
        self.parking = parking
        self.deliver = deliver
    }

    /// Whether the task still waits: the gate has not been opened, nor the task cancelled.
    public var isAwaited: Bool { parking.isAwaited }

    /// Wakes the task with `result`. Does nothing if it no longer waits.
    @inlinable
    public func open(with result: Result<Value, any Error>) {
        guard isAwaited else { return }
        deliver(result)
        parking.end()
    }
}

extension EffectClock {
    /// Suspends until the gate handed to `keep` is opened. Meanwhile the effect counts as settled.
    ///
    /// - Throws: The gate's error; `CancellationError` if the task is cancelled; or
    ///   ``EffectError/parkedInChildTask``.
    @inlinable @inline(__always)
    public func park<Value>(_ keep: (Gate<Value>) -> Void) async throws -> Value {
        var result: Result<Value, any Error>?
        let gate = try Gate(Parking(on: self)) { result = $0 }
        await gate.parking.wait { keep(gate) }
        guard let result = result.take() else { throw CancellationError() }
        return try result.get()
    }
}
