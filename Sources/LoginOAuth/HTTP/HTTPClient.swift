import Redux

/// Sends one request and reads one response. It follows no redirect, and keeps no cookies, cache or
/// credentials.
struct HTTPClient: Sendable {
    private let options: HTTPOptions
    private let namedOrigins: Set<String>

    /// The options' headers go only to the origins of `servers`.
    init(options: HTTPOptions, servers: [ServerURL]) {
        self.options = options
        namedOrigins = Set(servers.map(\.origin))
    }

    /// The values of the extra headers, which a server's words must not repeat.
    var secrets: [Secret] { options.headers.map(\.value) }

    /// Cancelling the task aborts the request.
    func send(_ request: HTTPRequest) async throws -> HTTPResponse {
        try Task.checkCancellation()
        let request = completed(request)
        let start = ContinuousClock.now
        let result = await options.timer.limit(toSeconds: request.secondsAllowed) {
            do throws(TransportFailure) {
                return try await .success(Transport.send(request, caFile: options.caFile))
            } catch {
                return .failure(error)
            }
        }
        if let observer = options.observer {
            await observer(Exchange(request, result: result, duration: start.duration(to: .now)))
        }
        return try result.mapError(\.thrown).get()
    }

    private func completed(_ request: HTTPRequest) -> HTTPRequest {
        var defaults = [
            HTTPHeader(trusted: "Accept", "application/json"),
            HTTPHeader(trusted: "User-Agent", "loginflow"),
        ]
        if let body = request.body {
            defaults.append(HTTPHeader(trusted: "Content-Type", body.type))
        }
        let extras = namedOrigins.contains(request.url.origin) ? options.headers : []
        var request = request
        request.headers = defaults.overridden(by: extras).overridden(by: request.headers)
        request.secrets += extras.map(\.value)
        return request
    }
}
