import Redux

/// A fake for one request, whose answers can be delayed, held, reordered and made to fail.
///
/// Hand ``call(_:)`` to the middleware. It waits on the clock of whichever store calls it, and works
/// out each answer at the moment of answering, even if the app has given the request up.
@MainActor
public final class Stub<Request: Sendable, Response: Sendable> {
    /// A request that has no answer yet.
    public struct PendingRequest: Sendable {
        /// What was asked.
        public let request: Request
        /// Its place among all that were sent, from 1, as ``Stub/release(number:)`` takes it.
        public let number: Int
        /// Whether the app still waits for it, and has not given it up.
        public let isAwaited: Bool
    }

    /// How long an answer takes, for requests from now on.
    public var latency: Duration {
        get { desk.latency }
        set { desk.latency = newValue }
    }

    package let name: String
    package let failures: [NamedFailure]
    let desk: RequestDesk<Request, Response>

    /// Creates a stub.
    ///
    /// - Parameters:
    ///   - name: What a path calls it.
    ///   - failures: The errors that the explorer tries for each request, besides its answer.
    ///   - respond: Works out an answer.
    public convenience init(
        _ name: String,
        failures: [any Error] = [],
        respond: @escaping @MainActor (Request) throws -> Response
    ) {
        let desk = RequestDesk(name: name) { request, _ in try respond(request) }
        self.init(name, failures: NamedFailure.naming(failures), desk: desk)
    }

    package init(_ name: String, failures: [NamedFailure], desk: RequestDesk<Request, Response>) {
        (self.name, self.failures, self.desk) = (name, failures, desk)
    }

    /// How many requests have been sent.
    public var requestCount: Int { desk.count }

    /// The requests that have no answer yet, oldest first.
    public var pending: [PendingRequest] {
        desk.pending.map {
            PendingRequest(request: $0.request, number: $0.number, isAwaited: $0.gate.isAwaited)
        }
    }

    /// Sends a request, and waits for its answer.
    public func call(_ request: Request) async throws -> Response {
        try await desk.send(request, on: nil)
    }

    /// Makes the next answer fail. Several failures queue up.
    public func fail(with error: any Error) {
        desk.fail(with: error)
    }

    /// Leaves requests unanswered from now on, until they are released.
    public func hold() {
        desk.isHolding = true
    }

    /// Answers the oldest held request, or the one sent as `number`, counted from 1.
    ///
    /// - Returns: Whether there was such a request.
    @discardableResult
    public func release(number: Int? = nil) -> Bool {
        desk.release(number: number)
    }

    /// Stops holding, and answers all that are held, oldest first.
    public func resume() {
        desk.resume()
    }
}
