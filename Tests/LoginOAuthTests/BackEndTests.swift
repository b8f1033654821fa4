import Foundation
import Login
import Synchronization
import Testing

@testable import LoginOAuth

/// What real back ends do, where the standards say otherwise or nothing.
@MainActor
struct BackEndTests {
    nonisolated static let login =
        #""login":{"request":"POST /in","json":"{password}","answers":[{"status":200,"access":"/a"}]}"#
    nonisolated static let logout = """
        "logout":{"request":"POST /out","json":"{access} {refresh}",
        "answers":[{"status":204},{"status":401,"error":"sessionExpired"}]}
        """
    nonisolated static let refresh = """
        "refresh":{"request":"POST /renew","json":"{refresh}",
        "answers":[{"status":200,"access":"/a","refresh":"/r"},{"status":401,"error":"sessionExpired"}]}
        """

    let tokens = Tokens(access: "A", refresh: "R", lifetime: .seconds(100))

    func oauth(_ server: StubServer) throws -> OAuthAPI {
        try OAuthAPITests().api(server.url)
    }

    func described(_ server: StubServer, _ steps: String...) throws -> JSONAPI {
        try JSONAPI(
            server: #require(ServerURL(server.url)),
            description: APIDescription(Array("{\(steps.joined(separator: ","))}".utf8)),
            options: HTTPOptions().withoutTimeLimit)
    }

    func signedInStore(_ api: some AuthAPI) -> Store<LoginState, LoginAction> {
        Store(
            initialState: LoginState(status: .signedIn(Session(tokens: tokens, issuedAt: .zero))),
            feature: loginFeature(api: api), clock: .virtual())
    }

    @Test(arguments: [
        (400, #"{"error":"invalid_request"}"#, true),
        (400, #"{"error":"interaction_required"}"#, true),
        (200, #"{"error":"bad_refresh_token"}"#, true),
        (401, #"{"error":"invalid_client"}"#, false),
        (400, #"{"error":"temporarily_unavailable"}"#, false),
        (503, #"{"error":"shut_down"}"#, false),
        (403, "<html>", false), (403, #"{"error":"Forbidden"}"#, false),
    ])
    func `another OAuth error ends a session, once its token has run out`(
        status: Int, body: String, ends: Bool
    ) async throws {
        let server = try StubServer(["/token": .answer(status, body)])
        let store = try signedInStore(oauth(server))
        await store.clock.advance(by: .seconds(99))
        #expect(store.state.isLoggedIn && server.tokenRequests.count == 2)
        await store.clock.advance(by: .seconds(10))
        #expect(
            store.state.error == (ends ? .sessionExpired : nil) && server.tokenRequests.count == 3)
    }

    @Test func `a token that is refused has run out too`() async throws {
        let server = try StubServer([
            "/token": .answer(400, #"{"error":"invalid_request"}"#), "/me": .answer(401),
        ])
        let store = try signedInStore(oauth(server))
        store.dispatch(.profile(.requested))
        await store.clock.settle()
        #expect(store.state.error == .sessionExpired && server.tokenRequests.count == 1)
    }

    @Test(arguments: [
        ("BearerToken", true), ("JWT", true), ("", true), ("DPoP", false), ("mac", false),
    ])
    func `only a token type that cannot be sent is refused`(type: String, works: Bool) async throws
    {
        let server = try StubServer([
            "/token": .answer(200, #"{"access_token":"A","token_type":"\#(type)"}"#)
        ])
        do {
            #expect(try await oauth(server).refresh(refreshToken: "R").access == "A" && works)
        } catch let error as LoginError {
            #expect(!works && error.message.contains("token_type is \(type)"))
        }
        withExtendedLifetime(server) {}
    }

    @Test func `a dead token counts as revoked, and an empty endpoint as none`() async throws {
        let dead = try StubServer(["/revoke": .answer(400, #"{"error":"invalid_token"}"#)])
        #expect(
            try await oauth(dead).revoke(tokens)
                && dead.requests.count { $0.path == "/revoke" } == 2)
        let empty = try StubServer([
            "/.well-known/oauth-authorization-server": .answer(200, #"{"revocation_endpoint":""}"#)
        ])
        #expect(try await !oauth(empty).revoke(tokens) && !empty.requests.isEmpty)
    }

    @Test func `a session that cannot be renewed is revoked as it ends`() async throws {
        let server = try StubServer(["/out": .answer(204)])
        let store = try signedInStore(described(server, Self.login, Self.logout))
        await store.clock.advance(by: .seconds(100))
        #expect(store.state.error == .sessionExpired && server.requests.map(\.body) == [#""A R""#])
    }

    @Test func `a logout renews a refused token, and keeps the new ones for its next try`()
        async throws
    {
        let statuses = Mutex([401, 200, 503, 204])
        let server = try StubServer { _, _ in
            .answer(statuses.withLock { $0.removeFirst() }, #"{"a":"A2","r":"R2"}"#)
        }
        let api = try described(server, Self.login, Self.refresh, Self.logout)
        await #expect(throws: LoginError.server) { try await api.logout(tokens) }
        try await api.logout(tokens)
        #expect(server.requests.map(\.body) == [#""A R""#, #""R""#, #""A2 R2""#, #""A2 R2""#])
    }

    @Test(arguments: [
        ("1800000030", 30), ("1700000000", 0), ("86400", 3600), ("1800000030000", 3600),
    ])
    func `a pause may be a Unix time, and is an hour at most`(text: String, seconds: Int) {
        let response = HTTPResponse(
            status: 429,
            headers: [("Date", "Fri, 15 Jan 2027 08:00:00 GMT"), ("Retry-After", text)])
        #expect(response.retryAfter == .seconds(seconds))
    }

    @Test(arguments: [
        ("plain.", 2), ("a; admin=1", 1), ("..", 1), (".", 1), ("../admin", 1), ("..\\\\admin", 1),
    ])
    func `a kept value adds no cookie, and leaves no folder`(value: String, requests: Int)
        async throws
    {
        let server = try StubServer { _, _ in .answer(200, #"{"a":"\#(value)"}"#) }
        let api = try described(
            server,
            """
            "login":[{"request":"GET /","answers":[{"status":200,"keep":{"k":"/a"}}]},
            {"request":"POST /flows/{k}/in","headers":{"Cookie":"a=1; k={k}"},"json":"{password}",
            "answers":[{"status":200,"access":"/a"}]}]
            """)
        _ = try? await api.login(email: "a@b", password: "pw")
        #expect(server.requests.count == requests)
    }

    @Test(arguments: [
        ("/login?error", false), ("login?error", false), ("http://inner:8080/login?error", false),
        ("/home", true),
        ("https://example.com/app/login?error", true),
    ])
    func `a redirect is known by its path, and a cookie by any name`(
        location: String, signsIn: Bool
    ) async throws {
        let server = try StubServer([
            "/in": .answer(302, headers: ["Location: \(location)", "Set-Cookie: shop:[id]=s"])
        ])
        let api = try described(
            server,
            """
            "login":{"request":"POST /in","json":"{password}","answers":[
            {"status":302,"if":{"header:location":"/login?error"},"error":"invalidCredentials"},
            {"status":302,"access":"cookie:shop:[id]"}]}
            """)
        let response = try? await api.login(email: "a@b", password: "pw")
        #expect(
            response == (signsIn ? .signedIn(Tokens(access: "s")) : nil)
                && server.requests.count == 1)
    }
}
