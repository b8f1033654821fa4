/// The requests of one kind that a fake has not answered, and the rules for when it will.
@MainActor
package final class RequestDesk<Request, Response: Sendable> {
    package struct Pending {
        package let request: Request
        /// Its place among all that were sent, from 1.
        package let number: Int
        package let isHeld: Bool
        package let gate: Gate<Response>
        fileprivate let clock: EffectClock
    }

    /// Whether requests from now on wait to be released.
    package var isHolding: Bool = false
    /// How many requests have been sent.
    package private(set) var count: Int = 0

    private let respond: @MainActor (Request, _ now: Duration) throws -> Response
    private var requests: [Int: Pending] = [:]
    private var failures: ArraySlice<any Error> = []
    /// No held request has a lower number.
    private var oldestHeld: Int = 1
    private var awaitedOnTime: Int = 0

    /// `respond` works out each answer at the moment of answering.
    package init(respond: @escaping @MainActor (Request, _ now: Duration) throws -> Response) {
        self.respond = respond
    }

    /// Oldest first, with those that the app has given up.
    package var pending: [Pending] { requests.values.sorted { $0.number < $1.number } }

    /// Whether the app is waiting for an answer that time alone will bring.
    package var isAnswerOnItsWay: Bool { awaitedOnTime > 0 }

    /// Waits for the answer: for `latency`, or until the request is released. With no `clock`,
    /// it waits on that of the calling effect.
    package func send(_ request: Request, latency: Duration, on clock: EffectClock?) async throws
        -> Response
    {
        let (clock, isHeld) = (clock ?? CurrentEffect.clock ?? .real(), isHolding)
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

    private func answer(_ number: Int) {
        guard let pending = requests.removeValue(forKey: number) else { return }
        let failure = failures.popFirst().map(Result<Response, any Error>.failure)
        pending.gate.open(
            with: failure ?? Result { try respond(pending.request, pending.clock.now) })
    }
}
