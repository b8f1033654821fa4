import Foundation
import Login
import Synchronization
import Testing

@testable import LoginOAuth

extension StubServer {
    /// A provider of both grants. The token endpoint gives `replies` in turn, and then tokens.
    static func provider(
        announcingIssuer: Bool = false, device: String = #""interval":2,"expires_in":60"#,
        replies: [Reply] = []
    ) throws -> StubServer {
        let count = Mutex(0)
        return try StubServer { request, url in
            switch request.path {
            case "/.well-known/openid-configuration":
                return .answer(
                    200,
                    """
                    {"issuer":"\(url)","token_endpoint":"\(url)/token","userinfo_endpoint":"\(url)/me",
                    "authorization_endpoint":"\(url)/authorize?tenant=a%26b",
                    "device_authorization_endpoint":"\(url)/device",
                    "authorization_response_iss_parameter_supported":\(announcingIssuer)}
                    """)
            case "/device":
                return .answer(
                    200,
                    #"{"device_code":"hunter2","user_code":"AB-CD","verification_uri":"\#(url)/go",\#(device)}"#
                )
            case "/token":
                let index = count.withLock { exchange(&$0, with: $0 + 1) }
                return index < replies.count ? replies[index] : .answer(200, tokens)
            case "/me": return .answer(200, #"{"sub":"1","name":"Ada","email":"ada@example.com"}"#)
            default: return .answer(404)
            }
        }
    }

    var tokenRequests: [Request] { requests.filter { $0.path == "/token" } }
}

@MainActor
struct OAuthMethodTests {
    /// Counts the seconds that the device grant waits.
    final class Seconds: Sendable {

        let count = Mutex(0)
    }

    let seconds = Seconds()

    func api(_ server: StubServer) throws -> OAuthAPI {
        var api = try OAuthAPI(
            OAuthConfiguration(issuer: #require(ServerURL(server.url)), clientID: "app"),
            options: HTTPOptions().withoutTimeLimit)
        api.pollTimer = RequestTimer { [seconds] in
            seconds.count.withLock { $0 += 1 }
            return .seconds(1)
        }
        return api
    }

    /// Signs in through a browser that comes back with this query. STATE and ISSUER are filled in.
    @discardableResult
    func browse(_ server: StubServer, query: String) async throws -> URL {
        var opened: URL?
        let method = try api(server).browserMethod(redirectURL: "com.example.shop:/back") { url in
            let query = query.replacing("STATE", with: url.values(ofParameter: "state").joined())
            return try #require(
                URL(string: "com.example.shop:/back?" + query.replacing("ISSUER", with: server.url))
            )
        }
        #expect(try await method(SignInAttempt { opened = $0.url }).tokens.access == "A")
        return try #require(opened)
    }

    @Test func `the code is exchanged with the verifier of the challenge`() async throws {
        let server = try StubServer.provider(announcingIssuer: true)
        let opened = try await browse(server, query: "x=1&state=STATE&iss=ISSUER&code=a+b%2Bc")
        let sent = try #require(URL(string: "/?" + server.tokenRequests.map(\.body).joined()))
        #expect(sent.values(ofParameter: "code") == ["a b+c"])
        for url in [opened, sent] {
            #expect(url.values(ofParameter: "redirect_uri") == ["com.example.shop:/back"])
        }
        let verifier = sent.values(ofParameter: "code_verifier").joined()
        #expect(verifier.wholeMatch(of: /[-\w]{43}/) != nil)
        #expect(opened.values(ofParameter: "code_challenge") == [OAuthAPI.challenge(for: verifier)])
        #expect(opened.values(ofParameter: "tenant") == ["a&b"])

        let next = try await browse(server, query: "state=STATE&iss=ISSUER&code=c")
        for name in ["state", "code_challenge"] {
            #expect(next.values(ofParameter: name) != opened.values(ofParameter: name))
        }
    }

    @Test func `the challenge is that of RFC 7636, appendix B`() {
        #expect(
            OAuthAPI.challenge(for: "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk")
                == "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM")
    }

    @Test(arguments: [
        ("iss=ISSUER&code=c", "another sign-in"),
        ("state=other&iss=ISSUER&error=access_denied", "another sign-in"),
        ("state=STATE&state=STATE&iss=ISSUER&code=c", "another sign-in"),
        ("state=STATE&code=c", "another issuer"),
        ("state=STATE&iss=ISSUER/&code=c", "another issuer"),
        ("state=STATE&iss=ISSUER&code=c&code=d", "could not be understood"),
        ("state=STATE&iss=ISSUER&code=c&error=access_denied", "was denied"),
        ("state=STATE&iss=ISSUER&error=login_required", "with login_required"),
    ])
    func `a redirect that is not right is not exchanged`(query: String, cause: String) async throws
    {
        let server = try StubServer.provider(announcingIssuer: true)
        let error = await #expect(throws: LoginError.self) {
            try await browse(server, query: query)
        }
        #expect(error?.message.contains(cause) == true)
        #expect(server.tokenRequests.isEmpty)
    }

    @Test func `a code that is refused is a mistake in the set-up, and is sent once`() async throws
    {
        let server = try StubServer.provider(replies: [Self.refusal("invalid_grant")])
        let error = await #expect(throws: LoginError.self) {
            try await browse(server, query: "state=STATE&code=c")
        }
        #expect(error?.name == "misconfigured")
        #expect(server.tokenRequests.count == 1)
    }

    @Test func `a cancellation does not lose the tokens of an exchange`() async throws {
        let server = try StubServer.provider()
        let method = try api(server).browserMethod(redirectURL: "app:/") { url in
            withUnsafeCurrentTask { $0?.cancel() }
            return try #require(URL(string: "app:/?code=c&" + (url.query() ?? "")))
        }
        #expect(
            try await Task { try await method(SignInAttempt { _ in }) }.value.tokens.access == "A")
        #expect(server.tokenRequests.count == 1)
    }

    @Test(arguments: [
        (401, "access_denied", "client id"), (200, "device_flow_disabled", "device_flow_disabled"),
    ])
    func `a device that gets no code is misconfigured`(status: Int, code: String, advice: String)
        async throws
    {
        let server = try StubServer(["/device": Self.refusal(code, status: status)])
        var configuration = try OAuthConfiguration(
            issuer: #require(ServerURL(server.url)), clientID: "app")
        configuration.deviceURL = ServerURL(server.url + "/device")
        let api = OAuthAPI(configuration, options: HTTPOptions().withoutTimeLimit)
        let error = await #expect(throws: LoginError.self) {
            try await api.deviceMethod(SignInAttempt { _ in })
        }
        #expect(error?.name == "misconfigured" && error?.message.contains(advice) == true)
    }

    nonisolated static func refusal(_ code: String, status: Int = 400) -> StubServer.Reply {
        .answer(status, #"{"error":"\#(code)"}"#)
    }

    @Test func `a device waits before each poll, and slows down for good`() async throws {
        let server = try StubServer.provider(replies: [
            Self.refusal("authorization_pending", status: 428),
            Self.refusal("slow_down", status: 429),
            Self.refusal("authorization_pending", status: 200), .answer(503),
        ])
        var approval: Approval?
        #expect(
            try await api(server).deviceMethod(SignInAttempt { approval = $0 }).tokens.access == "A"
        )
        #expect(approval == Approval(url: URL(string: server.url + "/go"), code: "AB-CD"))
        #expect(seconds.count.withLock { $0 } == [2, 2, 8, 8, 16].reduce(0, +))
    }

    @Test(arguments: [
        ("access_denied", "refused"), ("expired_token", "codeExpired"),
        ("invalid_grant", "codeExpired"), ("hunter2", "misconfigured"),
    ])
    func `any other answer ends the polling`(code: String, name: String) async throws {
        let server = try StubServer.provider(
            replies: ["authorization_pending", code].map { Self.refusal($0) })
        let error = await #expect(throws: LoginError.self) {
            try await api(server).deviceMethod(SignInAttempt { _ in })
        }
        #expect(error?.name == name && error?.message.contains("hunter2") == false)
        #expect(server.tokenRequests.count == 2)
    }

    @Test func `a code that is refused at the first poll has not expired`() async throws {
        let server = try StubServer.provider(replies: [Self.refusal("invalid_grant")])
        let error = await #expect(throws: LoginError.self) {
            try await api(server).deviceMethod(SignInAttempt { _ in })
        }
        #expect(error?.name == "misconfigured")
    }

    @Test func `a device proves its verifier, honours Retry-After, and keeps the complete URL`()
        async throws
    {
        let server = try StubServer.provider(
            device: #""interval":2,"verification_uri_complete":"https://x.example/?c=1""#,
            replies: [
                .answer(400, #"{"error":"authorization_pending"}"#, headers: ["Retry-After: 9"])
            ])
        var approval: Approval?
        _ = try await api(server).deviceMethod(SignInAttempt { approval = $0 })
        #expect(approval?.completeURL?.absoluteString == "https://x.example/?c=1")
        #expect(seconds.count.withLock { $0 } == 2 + 9)
        let sent = try #require(
            URL(string: "/?" + server.requests.map(\.body).joined(separator: "&")))
        let verifier = try #require(sent.values(ofParameter: "code_verifier").first)
        #expect(sent.values(ofParameter: "code_challenge") == [OAuthAPI.challenge(for: verifier)])
    }

    @Test func `a device code runs out by our own clock too`() async throws {
        let server = try StubServer.provider(
            device: #""interval":0,"expires_in":12"#,
            replies: Array(repeating: Self.refusal("authorization_pending"), count: 9))
        await #expect(throws: LoginError.codeExpired) {
            try await api(server).deviceMethod(SignInAttempt { _ in })
        }
        #expect(server.tokenRequests.count == 2 && seconds.count.withLock { $0 } == 12)
    }
}
