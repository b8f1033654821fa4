import Redux
import ReduxSupport

/// A fake for one request, whose answers can be delayed, held, reordered and made to fail.
///
/// ```swift
/// let prices = Stub<String, Int>("price") { item in item.count }
/// let loader = Middleware<Int, Int>.onStart { _ in
///     .run { send in try await send(prices.call("tea")) } catch: { _ in 0 }
/// }
/// prices.fail(with: CancellationError())
/// ```
///
/// Hand ``call(_:)`` to the middleware. It waits on the clock of whichever store calls it, and works
/// out each answer at the moment of answering, even if the app has given the request up.
@MainActor
public final class Stub<Request: Sendable, Response: Sendable> {
    /// A request that has no answer yet.
    public struct PendingRequest: Sendable {
        /// What was asked.
        public let request: Request
        /// The request's place among all that were sent, from 1, as ``Stub/release(number:)`` takes it.
        public let number: Int
        /// Whether the app still waits for it, and has not given it up.
        public let isAwaited: Bool
    }

    /// How long an answer takes, for requests from now on.
    public var latency: Duration {
        get { endpoint.latency }
        set { endpoint.latency = newValue }
    }

    package let endpoint: FakeEndpoint
    private let respond: @MainActor (Request) throws -> Response

    /// Creates a stub.
    ///
    /// - Parameters:
    ///   - name: What a path calls it.
    ///   - failures: The errors that the explorer tries for each request, besides its answer.
    ///   - respond: Works out an answer.
    public init(
        _ name: String,
        failures: [any Error] = [],
        respond: @escaping @MainActor (Request) throws -> Response
    ) {
        endpoint = FakeEndpoint(name: name, failures: Self.naming(failures))
        self.respond = respond
    }

    /// How many requests have been sent.
    public var requestCount: Int {
        endpoint.wasCountRead = true
        return endpoint.requestCount
    }

    /// The requests that have no answer yet, oldest first.
    public var pending: [PendingRequest] {
        endpoint.wasCountRead = true
        return endpoint.pending.compactMap { pending in
            (pending.content as? Request).map {
                PendingRequest(request: $0, number: pending.number, isAwaited: pending.isAwaited)
            }
        }
    }

    /// Sends a request, and waits for its answer.
    public func call(_ request: Request) async throws -> Response {
        try await endpoint.send(request) { [respond] _ in try respond(request) }
    }

    /// Makes the next answer fail. Several failures queue up.
    public func fail(with error: any Error) {
        endpoint.fail(with: error)
    }

    /// Leaves requests unanswered from now on, until they are released.
    public func hold() {
        endpoint.isHolding = true
    }

    /// Answers the oldest held request, or the one sent as `number`, counted from 1.
    ///
    /// - Returns: Whether there was such a request.
    @discardableResult
    public func release(number: Int? = nil) -> Bool {
        endpoint.release(number: number)
    }

    /// Stops holding, and answers all that are held, oldest first.
    public func resume() {
        endpoint.resume()
    }

    /// Calls each error after its case or its type, with a number if that word is taken.
    private static func naming(_ errors: [any Error]) -> [FakeEndpoint.Failure] {
        let words = errors.map { error in
            let mirror = Mirror(reflecting: error)
            let text =
                mirror.displayStyle == .enum
                ? mirror.children.first?.label ?? "\(error)" : "\(type(of: error))"
            return text.split { !$0.isLetter && !$0.isNumber }.joined(separator: "-")
        }
        return words.enumerated().map { index, word in
            let number = words[...index].count { $0 == word }
            return (number == 1 ? word : "\(word)-\(number)", errors[index])
        }
    }
}
