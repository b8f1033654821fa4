import Foundation
import Login
import TestSupport
import Testing

@testable import LoginOAuth

@Suite(.enabled(if: Project.isLinux, "These test libcurl, which only Linux uses."))
struct TransportTests {
    typealias Reply = StubServer.Reply

    static let hasNoProxy: Bool = !ProcessInfo.processInfo.environment.keys.contains {
        ["https_proxy", "all_proxy"].contains($0.lowercased())
    }

    static func get(_ url: String, caFile: String? = nil) async throws -> HTTPResponse {
        let request = try HTTPRequest(url: #require(ServerURL(url)))
        do {
            return try await Transport.send(request, caFile: caFile)
        } catch {
            throw error.cause
        }
    }

    func response(to reply: Reply) async throws -> HTTPResponse {
        let server = try StubServer { _, _ in reply }
        defer { #expect(server.requests.count == 1) }
        return try await Self.get(server.url)
    }

    @Test(arguments: [
        "", "not HTTP\r\n\r\n", "HTTP/1.1 200", "HTTP/1.1 200 OK\r\n",
        "HTTP/1.1 200 OK\r\nA: 1\r\n",
        "HTTP/1.1 401 No\r\nContent-Length: 0\r\nA: 1", "HTTP/1.1 100 Continue\r\n\r\n",
        "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{}",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n",
    ])
    func `a response that is cut off fails, and is not asked for again`(text: String) async {
        await #expect(throws: TransportFailure.broken) { try await response(to: .raw(text)) }
    }

    @Test(arguments: [
        "HTTP/1.1 200\r\nA: 1 2\r\n\r\n{}", "HTTP/1.1 200 OK\nA: 1 2\n\n{}",
        "HTTP/1.0 200 OK\r\na:1\r\n\t2\r\n\r\n{}",
        "HTTP/1.1 103 Early\r\nA: 3\r\n\r\nHTTP/1.1 200 OK\r\nA: 1 2\r\n\r\n{}",
        "HTTP/1.1 200 OK\r\nA: 1 2\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\nA: 3\r\n\r\n",
    ])
    func `no reason, bare LFs, a folded line, an interim response and trailers are all read`(
        text: String
    ) async throws {
        let response = try await response(to: .raw(text))
        #expect((response.status, response.body) == (200, Data("{}".utf8)))
        #expect(response.values(ofHeader: "A") == ["1 2"])
    }

    @Test(arguments: [[0xE9], [0xC3, 0xA9]] as [[UInt8]])
    func `a header may be Latin-1 or UTF-8`(letter: [UInt8]) async throws {
        let bytes = Array("HTTP/1.1 200 OK\r\nA: caf".utf8) + letter + Array("\r\n\r\n".utf8)
        #expect(try await response(to: .bytes(bytes)).values(ofHeader: "A") == ["café"])
    }

    @Test(arguments: [(1 << 20, 1 << 20), (1 << 20 + 1, nil), (1 << 26, nil)] as [(Int, Int?)])
    func `the size limit is on the unpacked body`(size: Int, expected: Int?) async throws {
        let folder = try Folder()
        try await folder.run("head -c \(size) /dev/zero | gzip >body")
        let body = try Data(contentsOf: URL(fileURLWithPath: folder.path + "/body"))
        let head = Array("HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n".utf8)
        #expect(try await response(to: .bytes(head + body)).body?.count == expected)
    }

    @Test(arguments: [200, 302])
    func `an endless body is left unread, a redirect's too`(status: Int) async throws {
        let head = "HTTP/1.1 \(status) X\r\nLocation: /elsewhere\r\n\r\n"
        let response = try await response(
            to: .endless(head, repeating: String(repeating: "x", count: 4096)))
        #expect((response.status, response.body) == (status, nil))
    }

    @Test(
        arguments: [
            .endless("HTTP/1.1 200 OK\r\n", repeating: "A: 123456789\r\n"),
            .endless("", repeating: "HTTP/1.1 103 Early\r\n\r\n"),
        ] as [Reply])
    func `endless headers fail`(reply: Reply) async {
        await #expect(throws: TransportFailure.unreadable) { try await response(to: reply) }
    }

    @Test(arguments: ["UTF-8", "binary", "gzip", "br, none"])
    func `a wrong Content-Encoding loses no body`(label: String) async throws {
        let response = try await response(
            to: .answer(200, "{}", headers: ["Content-Encoding: \(label)"]))
        #expect(response.text == "{}")
    }

    @Test func `cancelling hangs up`() async throws {
        let server = try StubServer { _, _ in .silence }
        let task = Task { try await Self.get(server.url) }
        _ = await server.events.first { $0 == .silentRequestArrived }
        task.cancel()
        await #expect(throws: TransportFailure.cancelled) { try await task.value }
        #expect(await server.events.first { _ in true } == .clientHungUp)
    }

    /// The server never responds, so the result is the same wherever the cancellation lands.
    @Test func `a request can be cancelled at any moment of its start`() async throws {
        let server = try StubServer { _, _ in .silence }
        defer { withExtendedLifetime(server) {} }
        for delay in 0..<100 {
            let task = Task { try await Self.get(server.url) }
            try await Task.sleep(for: .microseconds(delay * 20))
            task.cancel()
            await #expect(throws: TransportFailure.cancelled) { try await task.value }
        }
    }

    @Test func `a request that is cancelled after its response came keeps it`() async throws {
        let server = try StubServer { _, _ in .answer(204) }
        let options = HTTPOptions { _ in withUnsafeCurrentTask { $0?.cancel() } }
        let client = HTTPClient(options: options.withoutTimeLimit, servers: [])
        let request = try HTTPRequest(url: #require(ServerURL(server.url)))
        let task = Task { try await client.send(request) }
        #expect(try await task.value.status == 204)
        #expect(task.isCancelled)
        #expect(server.requests.count == 1)
    }

    /// The name is too long to be put in a query, so no name server is asked.
    @Test(.enabled(if: hasNoProxy)) func `a name that does not resolve is the cause`() async {
        await #expect(throws: TransportFailure.unresolvedName) {
            try await Self.get("https://\(String(repeating: "a", count: 70)).invalid")
        }
    }

    @Test(.enabled(if: hasNoProxy))
    func `a certificate needs its CA file, and the right name`() async throws {
        let server = try await TLSServer()
        #expect(try await Self.get(server.url, caFile: server.certificate).status == 200)
        let misnamed = server.url.replacing("127.0.0.1", with: "localhost")
        for (url, caFile) in [(server.url, nil), (misnamed, server.certificate)] {
            await #expect(throws: TransportFailure.certificate) {
                try await Self.get(url, caFile: caFile)
            }
        }
        await #expect(throws: TransportFailure.unusableCAFile) {
            try await Self.get(server.url, caFile: server.folder.path + "/missing.pem")
        }
    }

    @Test(.enabled(if: hasNoProxy), arguments: ["-tls1_3", "-tls1_2"])
    func `a demand for a client certificate fails TLS`(version: String) async throws {
        let server = try await TLSServer(options: "-Verify 1 \(version)")
        await #expect(throws: TransportFailure.handshake) {
            try await Self.get(server.url, caFile: server.certificate)
        }
        withExtendedLifetime(server) {}
    }
}

/// These need an environment of their own, and so a process.
@Suite(.enabled(if: Project.isLinux, "These test libcurl, which only Linux uses."))
struct TransportEndToEndTests {
    @Test(arguments: [("SSL_CERT_FILE=certificate.pem", "misconfigured"), ("", "network")])
    func `SSL_CERT_FILE is honoured`(variable: String, error: String) async throws {
        let server = try await TLSServer()
        let outcome = try await server.folder.run(
            "\(variable) loginflow --server \(server.url)", input: signIn + "expect error \(error)")
        #expect(outcome.status == 0, "\(outcome.errors)")
    }

    @Test func `HTTPS goes through a proxy, whose answer is not taken for the server's`()
        async throws
    {
        let server = try StubServer()
        let proxy = try StubServer { _, _ in .answer(503) }
        let address = server.url.replacing("http://", with: "")
        let outcome = try await run(
            "https_proxy=\(proxy.url) loginflow --server https://\(address)",
            input: signIn + "expect error network")
        #expect(outcome.status == 0, "\(outcome.errors)")
        #expect(proxy.requests.map(\.path) == [address] && server.requests.isEmpty)
        #expect(outcome.errors.contains("the proxy did not connect to the server; it answered 503"))
    }

    @Test func `an HTTPS proxy's certificate is not blamed on the server`() async throws {
        let proxy = try await TLSServer()
        let server = try StubServer()
        let outcome = try await run(
            "https_proxy=\(proxy.url) loginflow --server \(server.url.replacing("http", with: "https"))",
            input: signIn)
        #expect(outcome.errors.contains("the proxy's certificate is not trusted (SSL"))
        withExtendedLifetime(proxy) {}
    }

    @Test(arguments: ["odd://me:hush@127.0.0.1:1", "http://me:hush word@127.0.0.1:port"])
    func `libcurl's words do not quote a proxy's password`(proxy: String) async throws {
        let server = try StubServer()
        let outcome = try await run(
            "https_proxy='\(proxy)' loginflow --server \(server.url.replacing("http", with: "https"))",
            input: signIn)
        #expect(outcome.errors.contains("(Unsupported proxy") && !outcome.errors.contains("hush"))
    }

    @Test(arguments: [("", true), ("no_proxy=127.0.0.1", false)])
    func `a proxy that is down is the cause, if it was used`(exception: String, isCause: Bool)
        async throws
    {
        let proxy = try StubServer.boundSocket()
        defer { close(proxy.descriptor) }
        let server = try StubServer.boundSocket()
        defer { close(server.descriptor) }
        let outcome = try await run(
            "\(exception) https_proxy=\(proxy.url.replacing("//", with: "//me:hush@")) loginflow --server \(server.url.replacing("http", with: "https"))",
            input: signIn + "expect error network")
        #expect(outcome.status == 0)
        #expect(outcome.errors.contains("no connection could be made to the proxy") == isCause)
        #expect(!outcome.errors.contains("hush"))
    }
}
