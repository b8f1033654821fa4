import Foundation
import Login
import Synchronization
import Testing

@testable import LoginOAuth

struct IDTokenCheckTests {
    static let good =
        #""iss":"https://id.example/t1","sub":"ann","aud":"app","iat":900,"exp":1100,"nonce":"n""#

    /// Each text takes the place of the good claims that it names.
    @Test(
        arguments: [
            ("", nil), (#""sub":"""#, "sub"), (#""sub":null"#, "sub"), (#""sub":7"#, nil),
            (#""iss":"https://id.example/t1/""#, "iss"), (#""iss":"id.example/t1""#, nil),
            (#""aud":"other""#, "aud"), (#""aud":["other"]"#, "aud"), (#""aud":["x","app"]"#, nil),
            (#""aud":["x","app"],"azp":"x""#, "azp"), (#""iat":null"#, "iat"), (#""exp":941"#, nil),
            (#""exp":940"#, "exp"), (#""exp":null"#, "exp"), (#""nonce":"m""#, "nonce"),
            (#""nonce":null"#, "nonce"),
        ] as [(String, String?)])
    func `a claim that is wrong is named`(change: String, wrong: String?) throws {
        guard case .object(let good) = try JSON(parsing: "{\(Self.good)}"),
            case .object(let changed) = try JSON(parsing: "{\(change)}")
        else { throw LoginError.malformed }
        let check = IDTokenCheck(
            issuer: Issuer(name: "https://id.example/t1"), clientID: "app", nonce: "n")
        let claims = JSON.object(good.merging(changed) { $1 })
        #expect(check.wrongClaim(in: claims, now: Date(timeIntervalSince1970: 1000)) == wrong)
    }

    @Test(arguments: [
        ("https://id.example/{tenantid}/v2", "https://id.example/common/v2", true),
        ("https://id.example/{tenantid}/v2", "https://id.example/a/b/v2", false),
        ("https://id.example/{tenantid}/v2", "https://other.example/common/v2", false),
        ("https://{tenantid}/v2", "https://other.example/v2", false),
    ])
    func `only a tenant in the path may differ`(name: String, other: String, covers: Bool) {
        #expect(Issuer(name: name).covers(other) == covers)
    }
}

struct ErrorDescriptionTests {
    @Test(
        arguments: [
            ("An audience is needed", "An audience is needed"),
            ("AADSTS65001: No consent.\r\nTrace ID: 1", "AADSTS65001: No consent."),
            ("\u{1B}[2JNo\u{202E} such client", "[2JNo such client"),
            ("Bad token eyJhbGciOiJSUzI1NiJ9eyJ", "Bad token …"), (" ", nil),
            ("Wrong: p@ss w0rd!", nil), ("Wrong: P@SS W…", nil), ("Got p%40ss+w0rd%21", nil),
            ("Got cEBzcyB3MHJkIQ==", nil),
        ] as [(String, String?)])
    func `the server's words are plain, and hold no secret`(description: String, words: String?) {
        let error = LoginError.misconfigured("Advice").quoting(description, secrets: ["p@ss w0rd!"])
        #expect(error.message == "Advice" + (words.map { ". The server says: \($0)" } ?? ""))
    }

    @Test(arguments: [("a|b%20c", "a|b c"), ("{é}%2F", "{é}/"), ("100%%41", "100%A")])
    func `a redirect's query is decoded once`(sent: String, value: String) {
        #expect(URL(requestTarget: "/back?code=\(sent)")?.values(ofParameter: "code") == [value])
    }
}

/// The flow on a provider that issues ID tokens.
@MainActor
struct OpenIDTests {
    struct Roles: Decodable { let roles: [String] }

    /// The token endpoint gives an ID token with each of `claims` in turn. Its clock is in 2001.
    func provider(
        claims: [String], userinfo: StubServer.Reply = .answer(200, #"{"sub":"ann","name":"Ann"}"#)
    ) throws -> StubServer {
        let count = Mutex(0)
        return try StubServer { request, url in
            switch request.path {
            case "/.well-known/openid-configuration":
                let endpoints = ["token", "userinfo", "revocation", "authorization", "end_session"]
                    .map { #""\#($0)_endpoint":"\#(url)/\#($0)""# }
                return .answer(200, #"{"issuer":"\#(url)",\#(endpoints.joined(separator: ","))}"#)
            case "/token":
                let index = count.withLock { exchange(&$0, with: $0 + 1) }
                let own = claims[min(index, claims.count - 1)]
                let payload = #"{"iss":"\#(url)","iat":1000000000,"exp":1000000300,\#(own)}"#
                let token = "e30.\(Data(payload.utf8).base64EncodedString()).x"
                return .answer(
                    200,
                    #"{"access_token":"A\#(index)","refresh_token":"R\#(index)","id_token":"\#(token)"}"#,
                    headers: ["Date: Sun, 09 Sep 2001 01:46:40 GMT"])
            case "/userinfo": return userinfo
            default: return .answer(200)
            }
        }
    }

    func api(_ server: StubServer, _ change: (inout OAuthConfiguration) -> Void = { _ in }) throws
        -> OAuthAPI
    {
        var configuration = try OAuthConfiguration(
            issuer: #require(ServerURL(server.url)), clientID: "app")
        change(&configuration)
        return OAuthAPI(configuration, options: HTTPOptions().withoutTimeLimit)
    }

    /// A store that has signed in by password, and then done `actions`.
    func store(_ api: OAuthAPI, after actions: LoginAction...) async -> Store<
        LoginState, LoginAction
    > {
        let browser = api.browserMethod(redirectURL: "app:/") { url in
            try #require(URL(string: "app:/?code=c&" + (url.query() ?? "")))
        }
        let store = Store(
            initialState: LoginState(email: "a@b", password: "pw"),
            feature: loginFeature(api: api, methods: ["browser": browser]), clock: .virtual())
        for action in actions {
            store.dispatch(action)
            await store.clock.settle()
        }
        return store
    }

    func values(of name: String, at path: String, in server: StubServer) -> [[String]] {
        server.requests.filter { $0.path == path }.map {
            URL(string: "/?" + $0.body)?.values(ofParameter: name) ?? []
        }
    }

    @Test func `the user comes from the ID token, and follows each renewal`() async throws {
        let server = try provider(
            claims: ["[]", #"["admin"]"#].map { #""sub":"ann","aud":"app","roles":\#($0)"# })
        let store = try await store(api(server), after: .loginTapped, .refreshTapped)
        #expect(store.state.user?.id == "ann")
        #expect(try store.state.user?.claims(as: Roles.self).roles == ["admin"])
        #expect(store.state.session?.tokens.idToken?.reveal().hasPrefix("e30.") == true)
        #expect(values(of: "scope", at: "/token", in: server).last == ["openid profile email"])
    }

    @Test(arguments: [LoginAction.loginTapped, .methodTapped("browser")])
    func `tokens that come with a refused ID token are revoked`(action: LoginAction) async throws {
        let server = try provider(claims: [#""sub":"ann","aud":"other""#])
        let store = try await store(api(server), after: action)
        #expect(store.state.error == .misconfigured("The ID token's aud is missing or wrong"))
        #expect(values(of: "token", at: "/revocation", in: server) == [["R0"], ["A0"]])
    }

    @Test(arguments: [#""sub":"bob","aud":"app""#, #""sub":"ann","aud":"other""#])
    func `a renewal for another user or client ends the session`(claims: String) async throws {
        let server = try provider(claims: [#""sub":"ann","aud":"app""#, claims])
        let store = try await store(api(server), after: .loginTapped, .refreshTapped)
        #expect(store.state.error == .sessionExpired)
        #expect(values(of: "token", at: "/revocation", in: server) == [["R1"], ["A1"]])
    }

    @Test(
        arguments: [
            (401, "", "Token Ann", 1), (403, "", "Token Ann", 1), (404, "", "Token Ann", 0),
            (200, #"{"sub":"bob","name":"Bob"}"#, "Token Ann", 0),
            (200, #"{"name":"Bob"}"#, "Token Ann", 0),
            (503, "", nil, 0),
        ] as [(Int, String, String?, Int)])
    func `the ID token gives the profile if userinfo will not, unless that is down`(
        status: Int, body: String, name: String?, renewals: Int
    ) async throws {
        let server = try provider(
            claims: [#""sub":"ann","aud":"app","name":"Token Ann""#],
            userinfo: .answer(status, body))
        let store = try await store(api(server), after: .loginTapped)
        #expect(store.state.isLoggedIn)
        #expect(store.state.profile.value?.name == name)
        #expect(server.tokenRequests.count == 1 + renewals)
    }

    @Test func `an attempt's resource goes with its code and with each renewal`() async throws {
        let server = try provider(claims: [#""sub":"ann","aud":"app""#])
        let api = try api(server) {
            $0.scope = ""
            $0.parameters = [
                URLQueryItem(name: "resource", value: "urn:a"),
                URLQueryItem(name: "audience", value: "x"),
            ]
        }
        let own = ["urn:b", "urn:c"].map { URLQueryItem(name: "resource", value: $0) }
        _ = await store(
            api, after: .loginTapped, .refreshTapped, .logoutTapped,
            .methodTapped("browser", parameters: own), .refreshTapped)
        #expect(
            values(of: "resource", at: "/token", in: server) == [
                ["urn:a"], ["urn:a"], ["urn:b", "urn:c"], ["urn:b", "urn:c"],
            ])
        #expect(values(of: "audience", at: "/token", in: server) == [["x"], [], [], []])
    }

    @Test func `no parameter replaces one of the flow's`() async throws {
        let server = try provider(claims: [""])
        let state = [URLQueryItem(name: "state", value: "x")]
        let store = try await store(api(server), after: .methodTapped("browser", parameters: state))
        #expect(
            store.state.error
                == .misconfigured("The parameter state is the flow's own; leave it out"))
        #expect(server.requests.isEmpty)
    }

    @Test func `revocation can be turned off`() async throws {
        let server = try provider(claims: [#""sub":"ann","aud":"app""#])
        _ = try await store(
            api(server) { $0.revokesTokens = false }, after: .loginTapped, .logoutTapped)
        #expect(server.requests.last?.path == "/userinfo")
    }

    @Test func `the sign-out URL has the hint, and is nil where there is no endpoint`() async throws
    {
        let server = try provider(claims: [""])
        let url = try await api(server).signOutURL(idToken: "a.b.c", redirectURL: "app:/out")
        #expect(
            url?.absoluteString
                == "\(server.url)/end_session?client_id=app&id_token_hint=a.b.c&post_logout_redirect_uri=app%3A%2Fout"
        )
        let plain = try StubServer()
        #expect(try await api(plain).signOutURL(idToken: nil) == nil)
    }

    @Test func `an app's headers are sent, and a bad one is refused`() async throws {
        let server = try StubServer()
        let configuration = try OAuthConfiguration(
            issuer: #require(ServerURL(server.url)), clientID: "app")
        _ = try await OAuthAPI(configuration, headers: ["X-Key": "k"]).profile(accessToken: "A")
        #expect(server.requests.map { $0["X-Key"] } == [["k"], ["k"]])
        #expect(throws: LoginError.self) { try OAuthAPI(configuration, headers: ["X-Key": "a\nb"]) }
    }
}
