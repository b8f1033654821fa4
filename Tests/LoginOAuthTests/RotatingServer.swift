import Foundation
import Synchronization

/// An OAuth server that accepts each refresh token once, and can leave a request waiting.
final class RotatingServer: Sendable {
    private final class Records: Sendable {
        let tokens = Mutex((issued: 0, live: Set<String>()))
        let pausedPath = Mutex<String?>(nil)
        let isDown = Mutex(false)
        let arrivals = AsyncStream<Void>.makeStream()
        let resumption = DispatchSemaphore(value: 0)
    }

    private let stub: StubServer
    private let records = Records()

    init() throws {
        stub = try StubServer { [records] request, url in
            if records.pausedPath.withLock({ $0 == request.path && $0.take() != nil }) {
                records.arrivals.continuation.yield()
                records.resumption.wait()
            }
            guard request.path == "/token" else {
                let endpoints =
                    #"{"sub":"1","token_endpoint":"\#(url)/token","userinfo_endpoint":"\#(url)/me","revocation_endpoint":"\#(url)/revoke"}"#
                return .answer(200, endpoints)
            }
            if records.isDown.withLock({ exchange(&$0, with: false) }) { return .answer(503, "") }
            let spent = request.body.firstMatch(of: /&refresh_token=(\w+)/).map { String($0.1) }
            return records.tokens.withLock { tokens in
                if let spent, tokens.live.remove(spent) == nil {
                    return .answer(400, #"{"error":"invalid_grant"}"#)
                }
                tokens.issued += 1
                tokens.live.insert("R\(tokens.issued)")
                return .answer(
                    200,
                    #"{"access_token":"A\#(tokens.issued)","refresh_token":"R\#(tokens.issued)","expires_in":3600}"#
                )
            }
        }
    }

    var url: String { stub.url }

    /// The tokens that it has been asked to revoke, sorted. They are `A1`, `R1`, `A2` and so on.
    var revoked: [String] {
        stub.requests.filter { $0.path == "/revoke" }
            .compactMap { $0.body.firstMatch(of: /token=([AR]\d+)/).map { String($0.1) } }.sorted()
    }

    /// Returns once `send` has led to a request for `path`. That is not acted on until ``resume()``.
    func pause(at path: String, after send: () throws -> Void) async rethrows {
        records.pausedPath.withLock { $0 = path }
        try send()
        await records.arrivals.stream.first { true }
    }

    /// Makes the next request for tokens fail, without spending any.
    func refuseNextRenewal() {
        records.isDown.withLock { $0 = true }
    }

    func resume() {
        records.resumption.signal()
    }
}
