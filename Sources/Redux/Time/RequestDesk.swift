/// The requests of one kind that a fake has not answered, and the rules for when it will.
@MainActor
@usableFromInline
package final class RequestDesk<Request, Response: Sendable> {
    @usableFromInline
    package struct Pending {
        @usableFromInline package let request: Request
        /// Its place among all that were sent, from 1.
        @usableFromInline package let number: Int
        @usableFromInline package let isHeld: Bool
        @usableFromInline package let gate: Gate<Response>
        @usableFromInline let clock: EffectClock

        @inlinable
        init(request: Request, number: Int, isHeld: Bool, gate: Gate<Response>, clock: EffectClock)
        {
            (self.request, self.number, self.isHeld, self.gate, self.clock) = (
                request, number, isHeld, gate, clock
            )
        }
    }

    /// Whether requests from now on wait to be released.
    @usableFromInline package var isHolding: Bool = false
    /// How many requests have been sent.
    @usableFromInline package internal(set) var count: Int = 0

    @usableFromInline let respond: @MainActor (Request, _ now: Duration) throws -> Response
    @usableFromInline var requests: [Int: Pending] = [:]
    @usableFromInline var failures: ArraySlice<any Error> = []
    /// No held request has a lower number.
    @usableFromInline var oldestHeld: Int = 1
    @usableFromInline var awaitedOnTime: Int = 0

    /// `respond` works out each answer at the moment of answering.
    @inlinable
    package init(respond: @escaping @MainActor (Request, _ now: Duration) throws -> Response) {
        self.respond = respond
    }

    /// Oldest first, with those that the app has given up.
    package var pending: [Pending] { requests.values.sorted { $0.number < $1.number } }

    /// Whether the app is waiting for an answer that time alone will bring.
    @inlinable package var isAnswerOnItsWay: Bool { awaitedOnTime > 0 }

    /// Waits for the answer: for `latency`, or until the request is released. With no `clock`,
    /// it waits on that of the calling effect.
    @inlinable @inline(__always)
    package func send(_ request: Request, latency: Duration, on clock: EffectClock?) async throws
        -> Response
    {
        let (clock, isHeld) = (clock ?? .current, isHolding)
        if !isHeld { awaitedOnTime += 1 }
        defer { if !isHeld { awaitedOnTime -= 1 } }
        return try await clock.park { gate in
            count += 1
            requests[count] = Pending(
                request: request, number: count, isHeld: isHeld, gate: gate, clock: clock)
            if !isHeld {
                clock.schedule(after: latency) { [weak self, count] in self?.answer(count) }
            }
        }
    }

    /// Makes the next answer fail. Several failures queue up.
    package func fail(with error: any Error) {
        failures.append(error)
    }

    /// Answers the oldest held request, or the one with `number`, and returns whether there was one.
    @inlinable
    package func release(number: Int?) -> Bool {
        while oldestHeld <= count, requests[oldestHeld]?.isHeld != true { oldestHeld += 1 }
        let number = number ?? oldestHeld
        guard requests[number]?.isHeld == true else { return false }
        answer(number)
        return true
    }

    /// Stops holding, and answers all that are held, oldest first.
    package func resume() {
        isHolding = false
        while release(number: nil) {}
    }

    @inlinable
    func answer(_ number: Int) {
        guard let pending = requests.removeValue(forKey: number) else { return }
        let failure = failures.popFirst().map(Result<Response, any Error>.failure)
        pending.gate.open(
            with: failure ?? Result { try respond(pending.request, pending.clock.now) })
    }
}
