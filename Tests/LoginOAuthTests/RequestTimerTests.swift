import Login
import Synchronization
import Testing

@testable import LoginOAuth

struct RequestTimerTests {
    /// Sleeps that end at once and report the given durations. Any further sleep never ends.
    final class ScriptedSleeps: Sendable {
        private let durations: Mutex<[Duration]>
        private let exhaustion = AsyncStream<Void>.makeStream()

        init(seconds: [Int]) {
            durations = Mutex(seconds.map { .seconds($0) })
        }

        var unusedCount: Int { durations.withLock { $0.count } }

        var timer: RequestTimer {
            RequestTimer { [self] in
                if let next = durations.withLock({ $0.isEmpty ? nil : $0.removeFirst() }) {
                    return next
                }
                exhaustion.continuation.finish()
                return try await RequestTimer.endless.sleepOneSecond()
            }
        }

        /// Answers once the timer has asked for more sleeps than were given.
        func respondAfterLastSleep() async -> Result<HTTPResponse, TransportFailure> {
            for await _ in exhaustion.stream {}
            return Task.isCancelled
                ? .failure(.cancelled) : .success(HTTPResponse(status: 204, headers: []))
        }
    }

    @Test(arguments: [[3600, 1, 1], [1, 3600, 1], [1, 1, 3600], [1, 1, 3600, 3600]])
    func `a response that comes after a stop is kept`(seconds: [Int]) async throws {
        let sleeps = ScriptedSleeps(seconds: seconds)
        let result = await sleeps.timer.limit(toSeconds: 3) { await sleeps.respondAfterLastSleep() }
        #expect(try result.get().status == 204)
    }

    @Test(arguments: [[1, 1, 1], [1, 3600, 1, 1], [1, 1, 3600, 1]])
    func `a request times out when its running time is spent`(seconds: [Int]) async {
        let sleeps = ScriptedSleeps(seconds: seconds)
        let result = await sleeps.timer.limit(toSeconds: 3) { await sleeps.respondAfterLastSleep() }
        #expect(throws: TransportFailure.timedOut) { try result.get() }
        #expect(sleeps.unusedCount == 0)
    }

    @Test func `a revocation that gets no response hangs up after seven seconds`() async throws {
        let server = try StubServer { _, _ in .silence }
        let sleepCount = Mutex(0)
        var options = HTTPOptions()
        options.timer = RequestTimer {
            let count = sleepCount.withLock { count in
                count += 1
                return count
            }
            if count == 1 { _ = await server.events.first { $0 == .silentRequestArrived } }
            return .seconds(1)
        }
        let url = try #require(ServerURL(server.url))
        var configuration = OAuthConfiguration(issuer: url, clientID: "app")
        configuration.revocationURL = url
        let api = OAuthAPI(configuration, options: options)

        await #expect(throws: LoginError.timeout) { try await api.logout(Tokens(access: "A")) }
        #expect(sleepCount.withLock { $0 } == 7)
        #expect(await server.events.first { _ in true } == .clientHungUp)
    }

    @Test func `the access token is revoked even if the server is silent about the other`()
        async throws
    {
        let server = try StubServer { request, _ in
            request.body.hasPrefix("token=R&") ? .silence : .answer(200)
        }
        var options = HTTPOptions()
        // Time flies for the first request once it has arrived, and stands still for the second.
        let sleepCount = Mutex(0)
        options.timer = RequestTimer {
            let count = sleepCount.withLock { exchange(&$0, with: $0 + 1) }
            if count == 0 { _ = await server.events.first { $0 == .silentRequestArrived } }
            return count < 7 ? .seconds(1) : try await RequestTimer.endless.sleepOneSecond()
        }
        let url = try #require(ServerURL(server.url))
        var configuration = OAuthConfiguration(issuer: url, clientID: "app")
        configuration.revocationURL = url
        let api = OAuthAPI(configuration, options: options)

        await #expect(throws: LoginError.timeout) {
            try await api.logout(Tokens(access: "A", refresh: "R"))
        }
        #expect(server.requests.last?.body.hasPrefix("token=A&") == true)
    }
}

extension HTTPOptions {
    /// The same options with no limit on a request, so that a slow machine cannot fail a test.
    var withoutTimeLimit: HTTPOptions {
        var options = self
        options.timer = .endless
        return options
    }
}

extension RequestTimer {
    /// A timer whose first second lasts until it is cancelled.
    static let endless = RequestTimer {
        while true { try await Task.sleep(for: .seconds(3600)) }
    }
}
