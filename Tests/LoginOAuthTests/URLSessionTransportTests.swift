import Foundation
import Login
import Testing

@testable import LoginOAuth

/// The transport of Apple's platforms. On Linux it runs on FoundationNetworking, which shows that
/// its own logic is right, but not how Apple's URLSession behaves.
struct URLSessionTransportTests {
    typealias Reply = StubServer.Reply

    static func post(to url: String) async throws -> HTTPResponse {
        let request = try HTTPRequest(
            method: .post, url: #require(ServerURL(url)),
            headers: [HTTPHeader(trusted: "X-A", "1")],
            body: HTTPRequest.Body(type: "text/plain", text: "password"))
        return try await URLSessionTransport.send(request, caFile: nil)
    }

    /// Also checks that the request was sent whole, and only once.
    func response(to reply: Reply) async throws -> HTTPResponse {
        let server = try StubServer { _, _ in reply }
        defer { #expect(server.requests.map { $0["X-A"] + [$0.body] } == [["1", "password"]]) }
        return try await Self.post(to: server.url)
    }

    @Test(arguments: [200, 302, 307, 401, 500])
    func `a response is read, and no redirect is followed`(status: Int) async throws {
        let response = try await response(
            to: .answer(status, "{}", headers: ["Location: /elsewhere"]))
        #expect(response.status == status)
        #expect(response.values(ofHeader: "location") == ["/elsewhere"])
        #expect(response.text == "{}")
    }

    @Test(arguments: [
        #"Basic realm="a""#, #"Digest realm="a", nonce="b""#, #"Bearer error="invalid_token""#,
        "Negotiate",
    ])
    func `a challenge is a response, and the password is not sent again`(challenge: String)
        async throws
    {
        let response = try await response(
            to: .answer(401, "{}", headers: ["WWW-Authenticate: \(challenge)"]))
        #expect(response.status == 401)
        #expect(response.values(ofHeader: "WWW-Authenticate") == [challenge])
        #expect(response.text == "{}")
    }

    @Test func `cookies stay apart, with their attributes`() async throws {
        let cookies = [
            "id=S; Path=/", "id=; Expires=Thu, 01 Jan 1970 00:00:00 GMT; Path=/old", "a=1,b=2",
        ]
        let response = try await response(
            to: .answer(200, headers: cookies.map { "Set-Cookie: \($0)" }))
        #expect(response.values(ofHeader: "Set-Cookie") == cookies)
    }

    /// An endless body is not tried, because FoundationNetworking reads one until memory runs out.
    @Test(arguments: [(1 << 20, 1 << 20), (1 << 20 + 1, nil)] as [(Int, Int?)])
    func `a body may have 1 MiB and no more`(size: Int, expected: Int?) async throws {
        let response = try await response(to: .answer(200, String(repeating: "x", count: size)))
        #expect(response.body?.count == expected)
    }

    @Test(arguments: ["", "not HTTP\r\n\r\n", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{}"])
    func `a response that is cut off fails`(text: String) async {
        await #expect(throws: TransportFailure.broken) { try await response(to: .raw(text)) }
    }

    @Test func `a refused connection is the cause`() async throws {
        let (socket, url) = try StubServer.boundSocket()
        defer { close(socket) }
        await #expect(throws: TransportFailure.noConnection) { try await Self.post(to: url) }
    }

    @Test func `cancelling hangs up`() async throws {
        let server = try StubServer { _, _ in .silence }
        let task = Task { try await Self.post(to: server.url) }
        _ = await server.events.first { $0 == .silentRequestArrived }
        task.cancel()
        await #expect(throws: TransportFailure.cancelled) { try await task.value }
        #expect(await server.events.first { _ in true } == .clientHungUp)
    }
}
