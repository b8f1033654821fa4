import Foundation
import Login
import LoginOAuth
import TestSupport
import Testing

@MainActor
final class HTTPOptionsTests {
    private var exchanges: [Exchange] = []

    func api(_ url: String, tokenURL: String = "", headers: [HTTPHeader] = []) throws -> OAuthAPI {
        var configuration = try OAuthConfiguration(
            issuer: #require(ServerURL(url)), clientID: "app")
        configuration.tokenURL = ServerURL(tokenURL)
        let options = HTTPOptions(headers: headers) { self.exchanges.append($0) }
        return OAuthAPI(configuration, options: options.withoutTimeLimit)
    }

    /// The exchanges as text, without their durations.
    var trace: [String] { exchanges.map { $0.description.replacing(/\d+ ms/, with: "… ms") } }

    @Test(arguments: [
        ("", "hush"), ("A B", "hush"), ("A:", "hush"), ("hush\r\nB", "1"), ("É", "hush"),
        ("A", "hush\r\nB: 2"), ("A", "hush\n"), ("A", "hush\0"), ("content-length", "1"),
    ])
    func `a header that could change the request is refused, and not repeated`(
        name: String, value: String
    ) {
        let mistake = #expect(throws: ValidationError.self) {
            try HTTPHeader(name: name, value: Secret(value))
        }
        #expect(mistake?.description.contains("hush") == false)
    }

    @Test func `a header replaces a default, but not the request's own`() async throws {
        let server = try StubServer()
        let headers = try ["User-Agent": "ci", "Authorization": "Basic x", "X-Empty": ""].map {
            try HTTPHeader(name: $0.key, value: Secret($0.value))
        }
        _ = try await api(server.url, headers: headers).profile(accessToken: "A")
        #expect(server.requests.map { $0["Authorization"] } == [["Basic x"], ["Bearer A"]])
        #expect(
            server.requests.map { $0["User-Agent"] + $0["X-Empty"] } == [["ci", ""], ["ci", ""]])
    }

    @Test func `headers go only to origins that the user named`() async throws {
        let other = try StubServer()
        let home = try StubServer { request, _ in
            .answer(302, headers: ["Location: \(other.url)\(request.path)"])
        }
        let headers = try [HTTPHeader(name: "X-Key", value: "hush")]
        _ = try await api(home.url, headers: headers).refresh(refreshToken: "R")
        #expect(home.requests.map { $0["X-Key"] } == [["hush"]])
        #expect(other.requests.map { $0["X-Key"] } == [[], []])

        _ = try await api(home.url, tokenURL: other.url + "/token", headers: headers)
            .refresh(refreshToken: "R")
        #expect(other.requests.last?["X-Key"] == ["hush"])
    }

    @Test(arguments: [
        (
            #"{"a":{"b":"hush"},"list":[{"id":1},{"id":2}],"none":[]}"#, ": /a/b /list/*/id /none"
        ),
        (#"{"k71yvbtry07t2":1,"is_swordfish":1,"\u001b[2J":1,"me@example.com":1}"#, ": /?"),
        ("", ""), (#""hush""#, ""), ("hush", ": not JSON"),
    ])
    func `an exchange has the names of keys, and no value or query`(body: String, detail: String)
        async throws
    {
        let server = try StubServer { _, _ in .answer(400, body) }
        _ = try? await api(server.url, tokenURL: server.url + "/t?key=hush")
            .login(email: "a@b", password: "swordfish")
        #expect(trace == ["POST \(server.url)/t 400 in … ms\(detail)"])
        #expect(exchanges.map(\.warning) == [nil])
    }

    @Test(
        .enabled(if: TransportTests.hasNoProxy),
        .enabled(if: Project.isLinux, "Only libcurl takes a CA file."))
    func `an untrusted certificate is a network failure, with a warning`() async throws {
        let server = try await TLSServer()
        await #expect(throws: LoginError.network) {
            try await api(server.url).refresh(refreshToken: "R")
        }
        #expect(exchanges.first?.warning?.contains("certificate is not trusted") == true)

        let description =
            #"{"login":{"request":"GET /","headers":{"P":"{password}"},"answers":[{"status":200,"error":"server"}]}}"#
        let trusting = try JSONAPI(
            server: #require(ServerURL(server.url)),
            description: APIDescription(Array(description.utf8)),
            options: HTTPOptions(caFile: server.certificate).withoutTimeLimit)
        await #expect(throws: LoginError.server) {
            try await trusting.login(email: "a@b", password: "pw")
        }
    }

    @Test func `a request that is given up is reported`() async throws {
        let server = try StubServer { _, _ in .silence }
        let api = try api(server.url, tokenURL: server.url)
        let task = Task { try await api.refresh(refreshToken: "R") }
        _ = await server.events.first { @Sendable in $0 == .silentRequestArrived }
        task.cancel()
        await #expect(throws: CancellationError.self) { try await task.value }
        #expect(trace == ["POST \(server.url) failed in … ms: given up before the answer came"])
    }
}
