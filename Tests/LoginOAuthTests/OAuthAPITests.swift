import Foundation
import Login
import LoginOAuth
import Testing

struct OAuthAPITests {
    typealias Reply = StubServer.Reply

    static let discovery = "/.well-known/openid-configuration"

    func api(_ url: String, configure: (inout OAuthConfiguration) -> Void = { _ in }) throws
        -> OAuthAPI
    {
        var configuration = try OAuthConfiguration(
            issuer: #require(ServerURL(url)), clientID: "app")
        configure(&configuration)
        return OAuthAPI(configuration, options: HTTPOptions().withoutTimeLimit)
    }

    /// The error of one request, with the advice of `misconfigured` left to be searched.
    func error(of kind: RequestKind, _ overrides: [String: Reply]) async throws -> LoginError? {
        let server = try StubServer(overrides)
        defer { #expect(!server.requests.contains { $0.path == "/elsewhere" }) }
        let api = try api(server.url)
        return await #expect(throws: LoginError.self) {
            switch kind {
            case .refresh: _ = try await api.refresh(refreshToken: "R")
            case .profile: _ = try await api.profile(accessToken: "A")
            default: _ = try await api.login(email: "a@b", password: "pw")
            }
        }
    }

    @Test func `a whole session sends what the RFCs say, with no cookies and no cache`()
        async throws
    {
        let server = try StubServer()
        let api = try api(server.url + "/")
        let tokens = Tokens(access: "A", refresh: "R", lifetime: .seconds(60))
        var first = tokens
        first.scope = "openid profile email"
        #expect(try await api.login(email: "a+1@b", password: " %&+£€") == .signedIn(first))
        for _ in 0..<2 {
            #expect(try await api.profile(accessToken: "A").name == "Ada")
        }
        #expect(try await api.refresh(refreshToken: "R") == tokens)
        try await api.logout(tokens)
        #expect(
            server.requests.map { "\($0.path) \($0.body)" } == [
                "\(Self.discovery) ",
                "/token grant_type=password&username=a%2B1%40b&password=+%25%26%2B%C2%A3%E2%82%AC&scope=openid+profile+email&client_id=app",
                "/me ", "/me ", "/token grant_type=refresh_token&refresh_token=R&client_id=app",
                "/.well-known/oauth-authorization-server ",
                "/revoke token=R&token_type_hint=refresh_token&client_id=app",
                "/revoke token=A&token_type_hint=access_token&client_id=app",
            ])
        #expect(server.requests.count { $0.head.contains("Authorization: Bearer A") } == 2)
        #expect(!server.requests.contains { $0.head.contains("Cookie") })
    }

    @Test func `a client secret goes by Basic authentication, form-encoded`() async throws {
        let server = try StubServer()
        _ = try await api(server.url) { $0.clientSecret = "a:b c" }.refresh(refreshToken: "R")
        #expect(
            server.requests.last?.head.contains(
                "Basic " + Data("app:a%3Ab+c".utf8).base64EncodedString()) == true)
    }

    @Test(arguments: [
        (
            #"{"access_token":"A","token_type":"bearer","expires_in":"90","extra":[1]}"#,
            Tokens(access: "A", lifetime: .seconds(90))
        ),
        (#"{"access_token":"A","refresh_token":null,"expires_in":0}"#, Tokens(access: "A")),
        (#"{"access_token":"A","refresh_token":"","expires_in":"nan"}"#, Tokens(access: "A")),
        (
            #"{"access_token":"A","expires_in":1e300}"#,
            Tokens(access: "A", lifetime: .seconds(315_360_000))
        ),
    ])
    func `servers' habits in a token response`(body: String, tokens: Tokens) async throws {
        let server = try StubServer([
            "/token": .answer(200, body, headers: ["Content-Type: text/html"])
        ])
        #expect(try await api(server.url).refresh(refreshToken: "R") == tokens)
        #expect(server.requests.count == 2)
    }

    static let grant = #"{"error":"invalid_grant"}"#

    @Test(
        arguments: [
            (.login, .answer(400, grant), .invalidCredentials),
            (.login, .answer(200, grant), .invalidCredentials),
            (
                .login, .answer(401, grant, headers: [#"WWW-Authenticate: Basic realm="x""#]),
                .invalidCredentials
            ),
            (.login, .answer(401), .invalidCredentials),
            (.login, .answer(403), .invalidCredentials),
            (.refresh, .answer(403, grant), .sessionExpired),
            (.refresh, .answer(400), .sessionExpired),
            (
                .profile,
                .answer(401, headers: [#"WWW-Authenticate: Bearer error="invalid_token""#]),
                .sessionExpired
            ),
            (.login, .answer(429, #"{"error":"too_many_attempts"}"#), .throttled(retryAfter: nil)),
            (
                .refresh, .answer(429, headers: ["Retry-After: 7"]),
                .throttled(retryAfter: .seconds(7))
            ),
            (
                .login,
                .answer(
                    429,
                    headers: [
                        "Retry-After: Mon, 01 Jan 2001 00:02:00 GMT",
                        "Date: Mon, 01 Jan 2001 00:00:00 GMT",
                    ]), .throttled(retryAfter: .seconds(120))
            ),
            (.refresh, .answer(401), .sessionExpired), (.refresh, .answer(403), .sessionExpired),
            (.profile, .answer(401, #"{"error":"access_denied"}"#), .sessionExpired),
            (.login, .answer(400, #"{"errorCode":"invalid_grant"}"#), .invalidCredentials),
            (
                .refresh,
                .answer(401, "No", headers: ["WWW-Authenticate: Bearer error=invalid_token"]),
                .sessionExpired
            ),
            (
                .refresh,
                .answer(503, #"{"error":"temporarily_unavailable"}"#, headers: ["Retry-After: 90"]),
                .throttled(retryAfter: .seconds(90))
            ),
            (.refresh, .answer(503), .server),
            (
                .login,
                .bytes(
                    "HTTP/1.1 400 X\r\n\r\n{\"error\":\"invalid_grant\",\"a\":\"é\"}".utf16.map(
                        UInt8.init)),
                .invalidCredentials
            ),
            (.login, .answer(503, headers: ["Retry-After: 90"]), .server),
            (.login, .answer(429, headers: ["Retry-After: soon"]), .throttled(retryAfter: nil)),
            (.refresh, .answer(500, "<html>"), .server), (.profile, .answer(503), .server),
            (.login, .answer(200, "<html>"), .malformed), (.login, .answer(200), .malformed),
            (.profile, .answer(200, "{}"), .malformed),
            (.login, .answer(200, #"{"access_token":"A\r\nX: 1"}"#), .malformed),
            (.login, .answer(200, String(repeating: "[", count: 100_000)), .malformed),
            (.login, .raw(""), .network), (.login, .raw("not HTTP\r\n\r\n"), .network),
            (.login, .raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"), .network),
        ] as [(RequestKind, Reply, LoginError)])
    func `a failure is classified`(kind: RequestKind, reply: Reply, expected: LoginError)
        async throws
    {
        #expect(try await error(of: kind, [kind == .profile ? "/me" : "/token": reply]) == expected)
    }

    @Test func `a body may have 1 MiB and no more`() async throws {
        let body =
            StubServer.tokens + String(repeating: " ", count: (1 << 20) - StubServer.tokens.count)
        let server = try StubServer(["/token": .answer(200, body)])
        #expect(try await api(server.url).refresh(refreshToken: "R").access == "A")
        #expect(server.requests.count == 2)
        #expect(try await error(of: .refresh, ["/token": .answer(200, body + " ")]) == .malformed)
    }

    @Test(
        arguments: [
            (
                .login, "/token",
                .answer(401, #"{"error":"invalid_client","error_description":"pw"}"#), "client id"
            ),
            (.refresh, "/token", .answer(400, #"{"error":"invalid_scope"}"#), "scope"),
            (
                .login, "/token", .answer(400, #"{"error":"unsupported_grant_type"}"#),
                "password grant"
            ),
            (.login, "/token", .answer(403, #"{"error":"mfa_required"}"#), "second factor"),
            (.login, "/token", .answer(401, #"{"error":"password_leaked"}"#), "breach"),
            (.login, "/token", .answer(401, #"{"error":"access_denied"}"#), "access_denied"),
            (.login, "/token", .answer(401, #"{"errorCode":"invalid_client"}"#), "client id"),
            (.login, "/token", .answer(403, #"{"errorCode":"E0000006"}"#), "403 E0000006"),
            (.login, "/token", .answer(403, #"{"error":"no such user: pw"}"#), "403; check"),
            (.login, "/token", .answer(403, #"{"message":"Forbidden"}"#), "403; check"),
            (.login, "/token", .answer(403, "\n<html>Blocked</html>"), "firewall"),
            (.refresh, "/token", .answer(403, "<html>Blocked</html>"), "firewall"),
            (.refresh, "/token", .answer(400, #"{"error":"invalid_request"}"#), "invalid_request"),
            (.login, "/token", .answer(401, #"{"error":"unauthorized_client"}"#), "client secret"),
            (.login, "/token", .answer(400, #"{"error":"unauthorized_client"}"#), "grant type"),
            (
                .login, "/token",
                .answer(401, headers: [#"WWW-Authenticate: Basic error="invalid_client""#]),
                "client id"
            ),
            (
                .profile, "/me",
                .answer(
                    403,
                    headers: [
                        #"WWW-Authenticate: Bearer realm="a \" error=invalid_token", error="insufficient_scope""#
                    ]), "refused the scope"
            ),
            (.profile, "/me", .answer(200, "e30.e30.c2ln"), "signed"),
            (
                .profile, "/me",
                .answer(200, "a.b.c.d.e", headers: ["Content-Type: application/jwt"]), "encrypted"
            ),
            (
                .login, discovery, .answer(200, #"{"issuer":"https://example.com/o"}"#),
                "another issuer, https://example.com/o;"
            ),
            (.login, discovery, .answer(200, "<html>"), "no token endpoint"),
            (.login, "/token", .answer(404), "token URL"),
            (.login, "/token", .answer(307, headers: ["Location: /elsewhere"]), "redirects"),
            (
                .refresh, "/token", .answer(301, "moved", headers: ["Location: /elsewhere"]),
                "redirects"
            ),
            (.profile, "/me", .answer(302, headers: ["Location: /elsewhere"]), "redirects"),
            (.login, discovery, .answer(404), "no token endpoint"),
            (.profile, discovery, .answer(200, "{}"), "no userinfo endpoint"),
            (
                .login, discovery,
                .answer(200, #"{"token_endpoint":"http://login.invalid/token"}"#), "HTTPS"
            ),
            (
                .login, discovery, .answer(302, headers: ["Location: http://login.invalid/"]),
                "HTTPS"
            ),
        ] as [(RequestKind, String, Reply, String)])
    func `a misconfiguration says what to check`(
        kind: RequestKind, path: String, reply: Reply, advice: String
    ) async throws {
        guard case .misconfigured(let message) = try await error(of: kind, [path: reply]) else {
            Issue.record("It was not reported as a misconfiguration")
            return
        }
        #expect(message.contains(advice) && !message.contains("pw"))
    }

    @Test func `an error code that repeats the password is not shown`() async throws {
        let server = try StubServer(["/token": .answer(403, #"{"error":"bad_swordfish"}"#)])
        await #expect(
            throws: LoginError.misconfigured(
                "The token URL answered 403; check the URL, the client and the scope")
        ) { try await api(server.url).login(email: "a@b", password: "swordfish") }
        #expect(server.requests.count == 2)
    }

    @Test(arguments: [
        "Fri, 06 Nov 2026 08:49:37 GMT", "Friday, 06-Nov-26 08:49:37 GMT",
        "Fri Nov  6 08:49:37 2026",
    ])
    func `a date to retry after has three forms`(date: String) async throws {
        let reply = Reply.answer(
            503, headers: ["Retry-After: \(date)", "Date: Fri, 06 Nov 2026 08:49:00 GMT"])
        #expect(
            try await error(of: .refresh, ["/token": reply]) == .throttled(retryAfter: .seconds(37))
        )
    }

    /// A server whose document has these members too. `URL` in them stands for its own.
    func server(declaring members: String, at path: String = discovery) throws -> StubServer {
        try StubServer { request, url in
            let document =
                #"{"token_endpoint":"URL/token","userinfo_endpoint":"URL/me","revocation_endpoint":"URL/token",\#(members)}"#
            return switch request.path {
            case path: .answer(200, document.replacing("URL", with: url))
            case "/token": .answer(200, StubServer.tokens)
            case "/me": .answer(200, #"{"name":"Ada"}"#)
            default: .answer(200, "<html>")
            }
        }
    }

    @Test(arguments: ["URL", "URL/"], ["", "/"])
    func `an issuer's final slash does not count`(declared: String, suffix: String) async throws {
        let server = try server(declaring: #""issuer":"\#(declared)""#)
        #expect(try await api(server.url + suffix).refresh(refreshToken: "R").access == "A")
        #expect(server.requests.count == 2)
    }

    @Test func `another issuer gets no password, unless the token URL is given`() async throws {
        let server = try server(declaring: #""issuer":"URL/other""#)
        await #expect(throws: LoginError.self) {
            try await api(server.url).login(email: "a@b", password: "pw")
        }
        #expect(server.requests.map(\.path) == [Self.discovery])
        let direct = try api(server.url) { $0.tokenURL = ServerURL(server.url + "/token") }
        let tokens = try await direct.refresh(refreshToken: "R")
        #expect(try await direct.profile(accessToken: tokens.access).name == "Ada")
    }

    @Test func `a web page at the first discovery URL does not hide the second`() async throws {
        let server = try server(
            declaring: #""issuer":"URL""#, at: "/.well-known/oauth-authorization-server")
        #expect(try await api(server.url).refresh(refreshToken: "R").access == "A")
        #expect(server.requests.count == 3)
    }

    @Test(arguments: [
        (#"["private_key_jwt","client_secret_post"]"#, true),
        (#"["client_secret_post","client_secret_basic"]"#, false), ("7", false),
    ])
    func `a client secret goes in the form if the server takes it only there`(
        methods: String, isInForm: Bool
    ) async throws {
        let server = try server(declaring: #""token_endpoint_auth_methods_supported":\#(methods)"#)
        let api = try api(server.url) { $0.clientSecret = "a b" }
        try await api.logout(api.refresh(refreshToken: "R"))
        #expect(server.requests.count == 4)
        for request in server.requests.dropFirst() {
            #expect(request.body.hasSuffix("&client_id=app&client_secret=a+b") == isInForm)
            #expect(request["Authorization"].isEmpty == isInForm)
        }
    }

    @Test(arguments: [("basic", "post"), ("post", "basic")])
    func `revocation has its own way to send the client secret`(token: String, revocation: String)
        async throws
    {
        let server = try server(
            declaring: #"""
                "token_endpoint_auth_methods_supported":["client_secret_\#(token)"],
                "revocation_endpoint_auth_methods_supported":["client_secret_\#(revocation)"]
                """#)
        let api = try api(server.url) { $0.clientSecret = "s" }
        try await api.logout(api.refresh(refreshToken: "R"))
        let methods = server.requests.dropFirst().map {
            $0["Authorization"].isEmpty ? "post" : "basic"
        }
        #expect(methods == [token, revocation, revocation])
    }

    @Test(arguments: [#"{"error":"invalid_token"}"#, "<html>"])
    func `the body of a successful revocation is ignored`(body: String) async throws {
        let server = try StubServer(["/revoke": .answer(200, body)])
        defer { withExtendedLifetime(server) {} }
        #expect(try await api(server.url).revoke(Tokens(access: "A", refresh: "R")))
    }

    @Test(
        arguments: [("A", "R", true), ("A", nil, false), ("R", "R", nil)]
            as [(String, Secret?, Bool?)])
    func `a server need not revoke access tokens, but must revoke refresh tokens`(
        unsupported: String, refresh: Secret?, hasRevoked: Bool?
    ) async throws {
        let server = try StubServer { request, _ in
            request.body.hasPrefix("token=\(unsupported)&")
                ? .answer(400, #"{"error":"unsupported_token_type"}"#) : .answer(200)
        }
        defer { withExtendedLifetime(server) {} }
        let api = try api(server.url) { $0.revocationURL = ServerURL(server.url) }
        let result = try? await api.revoke(Tokens(access: "A", refresh: refresh))
        #expect(result == hasRevoked)
    }

    @Test(arguments: [503, 404])
    func `a failure of discovery is the request's, and is not remembered`(status: Int) async throws
    {
        let server = try StubServer([Self.discovery: .answer(status)])
        let api = try api(server.url)
        for _ in 0..<2 {
            await #expect(throws: LoginError.self) {
                try await api.login(email: "a@b", password: "pw")
            }
        }
        #expect(server.requests.count { $0.path == Self.discovery } == 2)
    }

    @Test func `discovery follows a redirect, and finds an RFC 8414 document`() async throws {
        let server = try StubServer([
            "/.well-known/oauth-authorization-server/tenant": .answer(
                301, headers: ["Location: \(Self.discovery)"])
        ])
        #expect(try await api(server.url + "/tenant").refresh(refreshToken: "R").access == "A")
        #expect(server.requests.count == 5)
    }

    @Test func `with a token URL, a server needs no discovery`() async throws {
        let server = try StubServer { request, _ in
            request.path == "/t" ? .answer(200, StubServer.tokens) : .answer(404)
        }
        let api = try api(server.url) { $0.tokenURL = ServerURL(server.url + "/t") }
        try await api.logout(api.refresh(refreshToken: "R"))
        #expect(server.requests.map(\.path).filter { !$0.hasPrefix("/.well-known") } == ["/t"])
    }

    @Test func `a refused connection is a network failure`() async throws {
        let (socket, url) = try StubServer.boundSocket()
        defer { close(socket) }
        await #expect(throws: LoginError.network) {
            try await api(url).login(email: "a@b", password: "pw")
        }
    }

    /// An API that sleeps on the clock beside each login. A virtual clock advances only while every
    /// effect is asleep on it, so this lets time pass while the real request is pending.
    struct SleepingAPI: AuthAPI {
        let base: OAuthAPI
        let clock: EffectClock

        func login(email: String, password: Secret) async throws -> LoginResponse {
            async let response = base.login(email: email, password: password)
            try await clock.sleep(for: .seconds(3600))
            return try await response
        }

        func verify(code _: Secret, challenge _: Secret) throws -> Tokens {
            throw LoginError.server
        }

        func profile(accessToken _: Secret) throws -> Profile { throw LoginError.server }
        func refresh(refreshToken _: Secret) throws -> Tokens { throw LoginError.server }
        func logout(_: Tokens) {}
    }

    @MainActor
    @Test(arguments: [true, false])
    func `cancel and the time-out each abort the request`(cancels: Bool) async throws {
        let server = try StubServer(["/token": .silence])
        let clock = EffectClock.virtual()
        let store = try Store(
            initialState: LoginState(email: "a@b", password: "pw"),
            feature: loginFeature(api: SleepingAPI(base: api(server.url), clock: clock)),
            clock: clock)
        store.dispatch(.loginTapped)
        _ = await server.events.first { @Sendable in $0 == .silentRequestArrived }
        if cancels { store.dispatch(.cancelTapped) } else { await clock.advance(by: .seconds(15)) }
        #expect(await server.events.first { @Sendable _ in true } == .clientHungUp)
        await clock.settle()
        #expect(store.state.status == .signedOut)
        #expect(store.state.error == (cancels ? nil : .timeout))
    }

    @Test(arguments: [
        ("https://example.com/o", true), ("HTTP://LocalHost:1", true), ("http://127.9.0.1", true),
        ("http://[::1]:80", true),
        ("http://example.com", false), ("http://127.0.0.1.example.com", false),
        ("http://localhost@example.com", false),
        ("http://0127.0.0.1", false), ("https://a:b@example.com", false),
        ("ftp://localhost", false), ("example.com", false),
        ("https://", false), ("https://a b", false), ("http://localhost:99999", false),
    ])
    func `plain HTTP goes only to loopback`(text: String, isAllowed: Bool) {
        #expect((ServerURL(text) != nil) == isAllowed)
    }
}
