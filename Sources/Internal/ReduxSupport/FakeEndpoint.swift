import Redux

/// One kind of request to a fake: those that it has not answered, and the rules for when it will.
///
/// `FakeAuthAPI` and `Stub` are both built on it, so a console or a search steers them alike.
@MainActor
package final class FakeEndpoint {
    /// A request that has no answer yet.
    @MainActor
    package struct Request {
        /// What was asked.
        package let content: any Sendable
        /// The request's place among all that were sent, from 1.
        package let number: Int
        package let isHeld: Bool
        package let sentAt: Duration
        fileprivate let gate: Gate<Void>
        /// Works out the answer, unless it is given an error to answer with instead.
        fileprivate let respond: ((any Error)?) -> Void

        /// Whether the app still waits for it.
        package var isAwaited: Bool { gate.isAwaited }
    }

    /// An error that a request can be made to fail with, and the word for it in a script.
    package typealias Failure = (name: String, error: any Error)

    package let name: String
    package let failures: [Failure]
    /// Whether requests from now on wait to be released.
    package var isHolding = false
    /// The error that every answer fails with, for as long as there is one.
    package var standingError: (any Error)?
    /// How long an answer takes, for requests from now on.
    package var latency: Duration
    package private(set) var requestCount = 0
    /// Whether an app or a rule has read the count, or a request's number.
    package var wasCountRead = false
    /// Whether a search leaves the count out of its situations.
    package var isCountIgnored = false
    /// The requests that wait to be released, oldest first.
    package private(set) var held: ArraySlice<Request> = []

    /// The latest answer that it has worked out.
    package private(set) var lastAnswer: Any?

    /// The requests that wait for their latency, by number.
    private var timed: [Int: Request] = [:]
    /// The numbers of those that the app has not given up.
    private var awaitedNumbers: Set<Int> = []
    private var nextErrors: ArraySlice<any Error> = []

    package init(name: String, failures: [Failure], latency: Duration = .zero) {
        self.name = name
        self.failures = failures
        self.latency = latency
    }

    /// Every request without an answer, oldest first, with those that the app has given up.
    package var pending: [Request] {
        timed.isEmpty ? Array(held) : (Array(held) + timed.values).sorted { $0.number < $1.number }
    }

    /// The requests that the app waits for and that time alone will answer, oldest first.
    package var onTheirWay: [Request] { awaitedNumbers.sorted().compactMap { timed[$0] } }

    package var isAnswerOnItsWay: Bool { !awaitedNumbers.isEmpty }

    /// Waits for `latency`, or until the request is released, and returns what `respond` then says.
    /// With no `clock`, it waits on that of the calling effect.
    package func send<Response>(
        _ content: any Sendable,
        on clock: EffectClock? = nil,
        respond: @escaping @MainActor (_ now: Duration) throws -> Response
    ) async throws -> Response {
        let clock = clock ?? .current
        clock.hooks?.observe(.request(to: self))
        var answer: Result<Response, any Error> = .failure(CancellationError())
        var number = 0
        defer { awaitedNumbers.remove(number) }
        try await clock.park { gate in
            requestCount += 1
            number = requestCount
            let request = Request(
                content: content, number: number, isHeld: isHolding, sentAt: clock.now, gate: gate
            ) { [weak self] error in
                answer = error.map(Result.failure) ?? Result { try respond(clock.now) }
                self?.lastAnswer = answer
            }
            if isHolding { held.append(request) } else { answerInTime(request, on: clock) }
        }
        return try answer.get()
    }

    /// Makes the next answer fail. Several failures queue up.
    package func fail(with error: any Error) {
        nextErrors.append(error)
    }

    /// Answers the oldest held request, or the one with `number`, and returns whether there was one.
    @discardableResult
    package func release(number: Int?) -> Bool {
        // Scripts release the oldest or one of the newest, so the search starts at both ends.
        if number == nil || number == held.first?.number {
            guard let oldest = held.popFirst() else { return false }
            // A slice keeps what was popped alive until its storage goes.
            if held.isEmpty { held = [] }
            answer(oldest)
            return true
        }
        guard let index = held.lastIndex(where: { $0.number == number }) else { return false }
        answer(held.remove(at: index))
        return true
    }

    /// Stops holding, and answers all that are held, oldest first.
    package func resume() {
        isHolding = false
        while release(number: nil) {}
    }

    /// The lines of a script that answer a held request.
    package nonisolated static func lines(answering name: String, number: Int, failure: String?)
        -> [String]
    {
        (failure.map { ["fake fail \(name) \($0)"] } ?? []) + ["fake release \(name) \(number)"]
    }

    private func answerInTime(_ request: Request, on clock: EffectClock) {
        timed[request.number] = request
        awaitedNumbers.insert(request.number)
        clock.schedule(after: latency) { [weak self, number = request.number] in
            guard let self, let request = timed.removeValue(forKey: number) else { return }
            answer(request)
        }
    }

    private func answer(_ request: Request) {
        request.respond(standingError ?? nextErrors.popFirst())
        request.gate.open(with: .success(()))
    }
}
