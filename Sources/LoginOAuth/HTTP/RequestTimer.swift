import Redux

/// Gives up a request after it has had a number of seconds of the process's running time.
struct RequestTimer: Sendable {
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
        var countdown = Countdown(.seconds(seconds), step: .seconds(1))
        while countdown.nextStep != nil {
            try await countdown.count(sleepOneSecond())
        }
    }
}
