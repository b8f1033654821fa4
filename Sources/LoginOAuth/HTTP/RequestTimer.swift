/// Gives up a request after it has had a number of seconds of the process's running time.
///
/// No system clock pauses while the process is stopped, by Ctrl-Z or in a phone's background. A
/// deadline would therefore pass during the stop, and discard a response that is waiting to be read.
/// The timer counts one-second sleeps instead, and leaves out those that ended long overdue.
struct RequestTimer: Sendable {
    /// A one-second sleep that takes this long is taken to have included a stop.
    private static let overdue: Duration = .seconds(1.5)

    /// Sleeps for one second, and returns how long that really took. Tests replace it.
    var sleepOneSecond: @Sendable () async throws -> Duration = {
        try await ContinuousClock().measure { try await Task.sleep(for: .seconds(1)) }
    }

    /// Returns the result of `send`, or cancels it and returns `timedOut` if `seconds` pass first.
    func limit(
        toSeconds seconds: Int,
        _ send: @escaping @Sendable () async -> Result<HTTPResponse, TransportFailure>
    ) async -> Result<HTTPResponse, TransportFailure> {
        await withTaskGroup(of: Result<HTTPResponse, TransportFailure>?.self) { group in
            group.addTask { await send() }
            group.addTask {
                do {
                    try await wait(seconds: seconds)
                    return .failure(.timedOut)
                } catch {
                    // The request reports a cancellation itself, unless its response came first.
                    return nil
                }
            }
            defer { group.cancelAll() }
            for await case let result? in group { return result }
            return .failure(.cancelled)
        }
    }

    func wait(seconds: Int) async throws {
        var secondsLeft = seconds
        while secondsLeft > 0 {
            if try await sleepOneSecond() < Self.overdue { secondsLeft -= 1 }
        }
    }
}
