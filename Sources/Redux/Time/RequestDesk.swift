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
        @usableFromInline package var gate: Gate<Response>
        @usableFromInline package let sentAt: Duration
        @usableFromInline let clock: EffectClock

        @inlinable @MainActor
        init(request: Request, number: Int, isHeld: Bool, gate: Gate<Response>, clock: EffectClock)
        {
            (self.request, self.number, self.isHeld) = (request, number, isHeld)
            (self.gate, self.clock, sentAt) = (gate, clock, clock.now)
        }
    }

    @usableFromInline let name: String
    /// Whether requests from now on wait to be released.
    @usableFromInline package var isHolding = false
    /// How long an answer takes, for requests from now on.
    @usableFromInline package var latency: Duration = .zero
    /// How many requests have been sent.
    @usableFromInline package internal(set) var count = 0

    @usableFromInline let respond: @MainActor (Request, _ now: Duration) throws -> Response
    @usableFromInline var requests: [Int: Pending] = [:]
    @usableFromInline var failures: ArraySlice<any Error> = []
    /// No held request has a lower number.
    @usableFromInline var oldestHeld = 1
    @usableFromInline var awaitedOnTime = 0

    /// `respond` works out each answer at the moment of answering.
    @inlinable
    package init(
        name: String, respond: @escaping @MainActor (Request, _ now: Duration) throws -> Response
    ) {
        self.name = name
        self.respond = respond
    }

    /// Oldest first, with those that the app has given up.
    @inlinable package var pending: [Pending] {
        requests.isEmpty ? [] : requests.values.sorted { $0.number < $1.number }
    }

    /// Whether the app is waiting for an answer that time alone will bring.
    @inlinable package var isAnswerOnItsWay: Bool { awaitedOnTime > 0 }

    /// Waits for the answer: for `latency`, or until the request is released. With no `clock`,
    /// it waits on that of the calling effect.
    package func send(_ request: Request, on clock: EffectClock?) async throws
        -> Response
    {
        let (clock, isHeld) = (clock ?? .current, isHolding)
        clock.lookout?.calledDesks.append((ObjectIdentifier(self), name, isHeld))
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

/// For the explorer, which takes steps back.
extension RequestDesk where Request: Equatable {
    @usableFromInline
    package struct Checkpoint {
        @usableFromInline let requests: [Int: Pending]
        @usableFromInline let count: Int
        @usableFromInline var awaited: [Pending] = []

        @inlinable
        init(requests: [Int: Pending], count: Int) {
            self.requests = requests
            self.count = count
        }
    }

    @inlinable package var checkpoint: Checkpoint {
        var checkpoint = Checkpoint(requests: requests, count: count)
        if !requests.isEmpty { checkpoint.awaited = requests.values.filter { $0.gate.isAwaited } }
        return checkpoint
    }

    /// Puts the requests back as they were. Any that has been answered or given up since must have
    /// been sent again, and this returns whether it was.
    @inlinable
    package func rewind(to checkpoint: Checkpoint) -> Bool {
        var restored = checkpoint.requests
        for lost in checkpoint.awaited where !lost.gate.isAwaited {
            let again = requests.values.first {
                $0.number > checkpoint.count && $0.gate.isAwaited && $0.request == lost.request
            }
            guard let again else { return false }
            restored[lost.number]?.gate = again.gate
        }
        (requests, count, oldestHeld) = (restored, checkpoint.count, 1)
        return true
    }
}
