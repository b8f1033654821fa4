import Foundation
import Login
import LoginOAuth
import Synchronization
import TestSupport
import Testing

@testable import LoginConsole

/// Steps of several requests, and the values that pass between requests.
struct DescribedStepTests {
    /// The login keeps a factor. The code first asks for an attempt, and then answers that.
    static let secondFactor = """
        {
          "login": {
            "request": "POST /in", "json": "{password}",
            "answers": [{"status": 200, "challenge": "/token", "keep": {"factor": "/factors/0/id"}}]
          },
          "code": [
            {
              "request": "POST /factors/{factor}?again={factor}", "json": "{challenge}",
              "answers": [{"status": 200, "keep": {"attempt": "/id"}}]
            },
            {
              "request": "POST /verify", "json": ["{attempt}", "{email}", "{code}"],
              "answers": [{"status": 200, "access": "/token"}, {"status": 400, "error": "invalidCode"}]
            }
          ]
        }
        """

    static func secondFactorReply(to request: StubServer.Request, at _: String) -> StubServer.Reply
    {
        switch request.path {
        case "/in": .answer(200, #"{"token":"CHALLENGE","factors":[{"id":"hush /?é{code}"}]}"#)
        case "/verify":
            request.body.contains("wrong") ? .answer(400) : .answer(200, #"{"token":"A"}"#)
        default: .answer(200, #"{"id":7}"#)
        }
    }

    func api(_ description: String, at server: StubServer, options: HTTPOptions = HTTPOptions())
        throws -> JSONAPI
    {
        try JSONAPI(
            server: #require(ServerURL(server.url)),
            description: APIDescription(Array(description.utf8)), options: options.withoutTimeLimit)
    }

    func challenge(from api: JSONAPI, password: Secret = "swordfish") async throws -> Secret {
        guard case .needsCode(let challenge) = try await api.login(email: "a@b", password: password)
        else { throw LoginError.malformed }
        return challenge
    }

    @Test func `kept values reach later requests, encoded for their place`() async throws {
        let server = try StubServer(reply: Self.secondFactorReply)
        let api = try api(Self.secondFactor, at: server)
        let tokens = try await api.verify(code: "012345", challenge: challenge(from: api))
        #expect(tokens == Tokens(access: "A"))
        let factor = "hush%20%2F%3F%C3%A9%7Bcode%7D"
        #expect(
            server.requests.map { "\($0.path) \($0.body)" } == [
                #"/in "swordfish""#, #"/factors/\#(factor)?again=\#(factor) "CHALLENGE""#,
                #"/verify ["7","a@b","012345"]"#,
            ])
    }

    @Test func `the password is held only if the code uses it, and then byte for byte`()
        async throws
    {
        let server = try StubServer(reply: Self.secondFactorReply)
        #expect(
            try await !challenge(from: api(Self.secondFactor, at: server)).reveal().contains(
                "swordfish"))

        let api = try api(
            Self.secondFactor.replacing(#""json": "{challenge}""#, with: #""json": "{password}""#),
            at: server)
        _ = try await api.verify(
            code: "1", challenge: challenge(from: api, password: "\u{FEFF}\0e\u{301}\"\\ "))
        let bodies = server.requests.map { Array($0.body.utf8) }
        #expect(bodies[2] == bodies[1])
    }

    @Test func `a challenge that no login returned has expired`() async throws {
        let server = try StubServer(reply: Self.secondFactorReply)
        await #expect(throws: LoginError.codeExpired) {
            try await api(Self.secondFactor, at: server).verify(code: "1", challenge: "other")
        }
        #expect(server.requests.isEmpty)
    }

    @Test(
        arguments: [
            (.answer(403), .refused("Closed")), (.answer(500), .server),
            (.answer(200, "{}"), .malformed), (.answer(200, #"{"id":""}"#), .malformed),
            (.answer(204), .malformed),
        ] as [(StubServer.Reply, LoginError)])
    func `a failure or a missing value ends the step`(reply: StubServer.Reply, error: LoginError)
        async throws
    {
        let server = try StubServer(["/first": reply])
        let description = """
            {"login": [
              {"request": "GET /first", "answers": [
                {"status": 200, "keep": {"id": "/id"}}, {"status": 204}, {"status": 403, "message": "Closed"}]},
              {"request": "POST /second", "json": ["{id}", "{password}"], "answers": [{"status": 200, "access": "body"}]}
            ]}
            """
        await #expect(throws: error) {
            try await api(description, at: server).login(email: "a@b", password: "pw")
        }
        #expect(server.requests.map(\.path) == ["/first"])
    }

    @Test func `a whole URL gets the extra headers only at the server's origin`() async throws {
        let home = try StubServer { _, _ in .answer(200) }
        let other = try StubServer { _, _ in .answer(200, "A") }
        let description = """
            {"login": [
              {"request": "GET \(home.url)/first", "answers": [{"status": 200}]},
              {"request": "POST \(other.url)/second", "json": "{password}", "answers": [{"status": 200, "access": "body"}]}
            ]}
            """
        let options = try HTTPOptions(headers: [HTTPHeader(name: "X-Key", value: "k")])
        _ = try await api(description, at: home, options: options).login(
            email: "a@b", password: "pw")
        #expect(home.requests.map { $0["X-Key"] } == [["k"]])
        #expect(other.requests.map { $0["X-Key"] } == [[]])
    }
}

struct DescribedStepEndToEndTests {
    let folder: Folder

    init() throws {
        folder = try Folder()
        try folder.write(
            DescribedStepTests.secondFactor.replacing("{email}", with: "{password}"), to: "api.json"
        )
    }

    @Test func `a step counts as one request, and no kept value or password is written`()
        async throws
    {
        let server = try StubServer(reply: DescribedStepTests.secondFactorReply)
        let outcome = try await folder.run(
            "loginflow --server \(server.url) --api api.json --trace --log --record r --session s 2>&1 && cat r s",
            input: signIn
                + "state\ncode wrong\ncode 012345\nexpect isLoggedIn true\nexpect requests.code 2")
        #expect(outcome.status == 0, "\(outcome.output)")
        #expect(outcome.output.contains("POST \(server.url)/factors/{factor} 200"))
        #expect(!outcome.output.contains(/hush|horse|CHALLENGE/))
    }

    /// With a period of one second, every moment is in the last two.
    @Test func `totp sends the next period's code, once that has begun`() async throws {
        let key = "otpauth://totp/a?secret=GEZDGNBVGY3TQOJQ&period=1&digits=10"
        let arrivals = Mutex<[String: Date]>([:])
        let server = try StubServer { request, url in
            arrivals.withLock { $0[request.path] = .now }
            return DescribedStepTests.secondFactorReply(to: request, at: url)
        }
        let start = Date.now.timeIntervalSince1970
        let outcome = try await folder.run(
            "loginflow --server \(server.url) --api api.json",
            input: signIn + "totp \(key)\nexpect isLoggedIn true")
        #expect(outcome.status == 0, "\(outcome.errors)")

        let verification = try #require(arrivals.withLock { $0["/verify"] }).timeIntervalSince1970
        let codes = try stride(from: start.rounded(.down) + 1, through: verification, by: 1).map {
            try TOTP(Secret(key)).code(at: .seconds($0)).reveal()
        }
        let body = try #require(server.requests.last { $0.path == "/verify" }).body
        #expect(codes.contains { body.contains($0) })
    }
}
