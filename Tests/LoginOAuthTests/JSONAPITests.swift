import Foundation
import Login
import LoginOAuth
import Testing

struct JSONAPITests {
    typealias Reply = StubServer.Reply

    static let login =
        #""login":{"request":"POST /in","headers":{"P":"{password}"},"answers":[{"status":200,"access":"/a","refresh":"/r"}]}"#

    func api(_ url: String, _ members: String, headers: [HTTPHeader] = []) throws -> JSONAPI {
        try JSONAPI(
            server: #require(ServerURL(url)),
            description: APIDescription(Array("{\(members)}".utf8)),
            options: HTTPOptions(headers: headers).withoutTimeLimit)
    }

    func login(answers: String, reply: Reply) async throws -> LoginResponse {
        let server = try StubServer { _, _ in reply }
        defer { #expect(server.requests.count == 1) }
        return try await api(
            server.url,
            #""login":{"request":"POST /in?key=hush","headers":{"P":"{password}"},"answers":[\#(answers)]}"#
        )
        .login(email: "a@b", password: "pw")
    }

    static func jwt(_ claims: String) -> String {
        let payload = Data(claims.utf8).base64EncodedString().filter { $0 != "=" }
        return "e30.\(payload.replacing("+", with: "-").replacing("/", with: "_")).c2ln"
    }

    @Test func `a JSON body keeps its constants, and a value is never expanded again`() async throws
    {
        let server = try StubServer { _, _ in .answer(200, #"{"a":"A"}"#) }
        let api = try api(
            server.url + "/v1/",
            #"""
            "login": {
              "request": "PUT /in/?b=1&a=%2F",
              "headers": {"X-User": "<{email}>", "content-type": "application/vnd.api+json"},
              "json": {"user": {"id": "{email}", "keys": ["{password}", 9007199254740993, 0.5, true, null]},
                       "query": "{ login { token } }"},
              "answers": [{"status": 200, "access": "/a"}]
            }
            """#)
        _ = try await api.login(email: "{password}", password: "\"\\\né{email}")
        let request = try #require(server.requests.first)
        #expect(request.head.hasPrefix("PUT /v1/in/?b=1&a=%2F HTTP"))
        #expect(request["X-User"] + request["Accept"] == ["<{password}>", "application/json"])
        #expect(request["content-type"] + request["Content-Type"] == ["application/vnd.api+json"])
        #expect(
            request.body
                == #"{"query":"{ login { token } }","user":{"id":"{password}","keys":["\"\\\né{email}",9007199254740993,0.5,true,null]}}"#
        )
    }

    @Test func `a session of forms and cookies, with the challenge in a 200 and a logout of 204`()
        async throws
    {
        let expiry = "Expires=Fri, 01 Jan 2100 00:00:00 GMT"
        let server = try StubServer([
            "/in": .answer(200, #"{"mfa":true}"#, headers: ["Set-Cookie: step=C=; \(expiry)"]),
            "/code": .answer(
                302,
                headers: [
                    "Set-Cookie: id=old", "set-cookie: id=S", "Set-Cookie: x=1", "Location: /",
                ]),
            "/me": .answer(
                200, #"{"a/b":{"~":"Ada"},"age":"41","n":9007199254740993}"#,
                headers: ["x-mail: a@b"]),
            "/out": .answer(204),
        ])
        let api = try api(
            server.url,
            #"""
            "login": {
              "request": "POST /in", "form": {"user[id]": "{email}", "pw": "{password}", "stay": true},
              "answers": [{"status": 200, "if": {"/mfa": true}, "challenge": "cookie:step"}]
            },
            "code": {
              "request": "POST /code", "headers": {"Cookie": "step={challenge}"}, "form": {"otp": "{code}"},
              "answers": [{"status": 302, "if": {"header:Location": "/"}, "access": "cookie:id"}]
            },
            "profile": {
              "request": "GET /me", "headers": {"Cookie": "id={access}"},
              "answers": [{"status": 200, "name": "/a~1b/~0", "email": "header:X-Mail", "age": "/age", "id": "/n"}]
            },
            "logout": {"request": "POST /out", "headers": {"Cookie": "id={access}"}, "answers": [{"status": 204}]}
            """#, headers: [HTTPHeader(name: "Cookie", value: "gate=1")])
        #expect(
            try await api.login(email: "a+1@b", password: "&= é") == .needsCode(challenge: "C="))
        #expect(try await api.verify(code: "012345", challenge: "C=") == Tokens(access: "S"))
        #expect(
            try await api.profile(accessToken: "S")
                == Profile(name: "Ada", email: "a@b", age: 41, user: User(id: "9007199254740993")))
        #expect(try await api.revoke(Tokens(access: "S")))

        let form = "application/x-www-form-urlencoded"
        #expect(
            server.requests.map { $0["Cookie"] + $0["Content-Type"] + [$0.body] } == [
                ["gate=1", form, "pw=%26%3D+%C3%A9&stay=true&user%5Bid%5D=a%2B1%40b"],
                ["gate=1; step=C=", form, "otp=012345"], ["gate=1; id=S", ""],
                ["gate=1; id=S", ""],
            ])
    }

    @Test(
        arguments: [
            (#","seconds":"/t""#, "A", .seconds(1500)),
            (#","milliseconds":"/t""#, "A", .milliseconds(1500)),
            (#","seconds":"/t""#, jwt(#"{"iat":100,"exp":400}"#), .seconds(1500)),
            (#","seconds":"/missing""#, "A", nil),
            ("", jwt(#"{"iat":978307300,"exp":978307600,"sub":"???>>>"}"#), .seconds(300)),
            ("", jwt(#"{"iat":978300000,"exp":978307203}"#), .seconds(3)),
            ("", jwt(#"{"iat":978307200000,"exp":978307260}"#), .seconds(60)),
            ("", jwt(#"{"exp":978307260}"#), .seconds(60)),
            ("", jwt(#"{"iat":0,"exp":1e300}"#), .seconds(315_360_000)),
            ("", jwt(#"{"iat":100,"exp":400}"#), .zero), ("", jwt(#"{"exp":1}"#), .zero),
            ("", jwt("{}"), nil), ("", "a.b.c", nil),
        ] as [(String, String, Duration?)])
    func `a lifetime is where the description says, or in the JWT`(
        members: String, token: String, lifetime: Duration?
    ) async throws {
        let response = try await login(
            answers: #"{"status":200,"access":"/a"\#(members)}"#,
            reply: .answer(
                200, #"{"a":"\#(token)","t":1500}"#,
                headers: ["Date: Mon, 01 Jan 2001 00:00:00 GMT"]))
        #expect(response == .signedIn(Tokens(access: Secret(token), lifetime: lifetime)))
    }

    @Test(
        arguments: [(#"{"iat":100,"exp":400}"#, .seconds(300)), (#"{"exp":1}"#, nil)]
            as [(String, Duration?)])
    func `with no Date header, a JWT counts as just issued`(claims: String, lifetime: Duration?)
        async throws
    {
        let token = Self.jwt(claims)
        let response = try await login(
            answers: #"{"status":200,"access":"body"}"#, reply: .answer(200, " \(token)\r\n"))
        #expect(response == .signedIn(Tokens(access: Secret(token), lifetime: lifetime)))
    }

    @Test(
        arguments: [
            (["id=deleted; Max-Age=0"], nil), (["id=x;max-age=-1"], nil),
            (["id=x; Expires=Thu, 01 Jan 1970 00:00:00 GMT"], nil),
            (["id=x; expires=Thu, 01-Jan-1970 00:00:01 GMT"], nil),
            (["id=x; expires=Thursday, 01-Jan-70 00:00:00 GMT"], nil),
            (["id=x; expires=Thu, 01 Jan 1970 00:00:00 -0000"], nil),
            (["id=S; Expires=Mon, 01 Jan 2001 00:01:00 GMT"], "S"),
            (["id=S; Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT"], "S"),
            (["id=x; Max-Age=soon; Expires=Thu, 01 Jan 1970 00:00:00 GMT"], nil),
            (["id=S; Expires=never"], "S"), (["id=S; Expires=31 Feb 1970 00:00:00"], "S"),
            (["id=S; Path=/", "id=; Path=/old; Max-Age=0"], "S"),
            (["id=S", "id=; Domain=example.com; Max-Age=0"], "S"),
            (["id=x; Domain=.Example.com", "id=; Domain=example.com; Max-Age=0"], nil),
            (["id=x", "id=; Path=/; Max-Age=0"], nil), (["id=; Max-Age=0", "id=S"], "S"),
        ] as [([String], Secret?)])
    func `a deleted cookie is no token, and hides none`(cookies: [String], token: Secret?) async {
        let headers = cookies.map { "Set-Cookie: \($0)" } + ["Date: Mon, 01 Jan 2001 00:00:00 GMT"]
        let response = try? await login(
            answers: #"{"status":200,"access":"cookie:id"}"#, reply: .answer(200, headers: headers))
        #expect(response == token.map { .signedIn(Tokens(access: $0)) })
    }

    @Test func `a condition can test for a deleted cookie, and a refusal can have its own words`()
        async
    {
        await #expect(throws: LoginError.refused("Confirm {email} first")) {
            try await login(
                answers:
                    #"{"status":200,"if":{"cookie:id":"deleted"},"message":"Confirm {email} first"}"#,
                reply: .answer(200, headers: ["Set-Cookie: id=deleted; Max-Age=0"]))
        }
    }

    @Test(arguments: [
        ("misconfigured", LoginError.misconfigured("Words")), ("refused", .refused("Words")),
        ("invalidCredentials", .invalidCredentials),
    ])
    func `an answer's error goes before its message`(name: String, error: LoginError) async {
        await #expect(throws: error) {
            try await login(
                answers: #"{"status":403,"error":"\#(name)","message":"Words"}"#,
                reply: .answer(403))
        }
    }

    @Test(arguments: [
        (#"{"/l/*/id":"b"}"#, true), (#"{"/l/1/id":"b","/n":1.0}"#, true), (#"{"/z":null}"#, true),
        (#"{"/l/0":{"id":"a"}}"#, true), (#"{"/l/0/id":"b"}"#, false),
        (#"{"/l/01/id":"b"}"#, false),
        (#"{"/l/-1/id":"b"}"#, false), (#"{"/n":1,"/z":1}"#, false), (#"{"/n":"1"}"#, false),
        (#"{"/n":true}"#, false), (#"{"/missing":null}"#, false), (#"{"/*":1}"#, false),
    ])
    func `the first answer whose conditions all hold decides`(conditions: String, holds: Bool) async
    {
        await #expect(throws: holds ? LoginError.invalidCode : .invalidCredentials) {
            try await login(
                answers:
                    #"{"status":400,"if":\#(conditions),"error":"invalidCode"},{"status":[401,400],"error":"invalidCredentials"}"#,
                reply: .answer(400, #"{"l":[{"id":"a"},{"id":"b"}],"n":1,"z":null}"#))
        }
    }

    @Test(
        arguments: [
            (.answer(429, headers: ["Retry-After: 7"]), .throttled(retryAfter: .seconds(7))),
            (
                .answer(423, "<html>", headers: ["Retry-After: 9"]),
                .throttled(retryAfter: .seconds(9))
            ),
            (.answer(502), .server),
            (
                .answer(404),
                .misconfigured(#"POST /in answered 404, which no answer of "login" matches"#)
            ),
            (.answer(200), .malformed), (.answer(200, "<html>"), .malformed),
            (.answer(200, #"{"a":""}"#), .malformed), (.answer(200, #"{"a":{}}"#), .malformed),
            (.answer(200, #"{"a":"A\r\nB: 1"}"#), .malformed), (.answer(202, "{}"), .malformed),
            (
                .answer(
                    200, String(repeating: "[", count: 500) + String(repeating: "]", count: 500)),
                .malformed
            ),
            (.answer(200, #"{"a":"A"}"# + String(repeating: " ", count: 1 << 20)), .malformed),
        ] as [(Reply, LoginError)])
    func `a failure is classified`(reply: Reply, error: LoginError) async {
        await #expect(throws: error) {
            try await login(
                answers:
                    #"{"status":200,"access":"/a"},{"status":202,"challenge":"/c"},{"status":423,"error":"throttled"}"#,
                reply: reply)
        }
    }

    @Test func `a value cannot add a header`() async throws {
        let server = try StubServer()
        let api = try api(
            server.url,
            Self.login)
        await #expect(
            throws: LoginError.misconfigured(
                "POST /in was not sent: the header P cannot hold a line break or a control character"
            )
        ) { try await api.login(email: "a@b", password: "pw\r\nB: 1") }
        #expect(server.requests.isEmpty)
    }

    @Test func `only the login is required`() async throws {
        let server = try StubServer(["/in": .answer(200, #"{"a":"A","r":"R"}"#)])
        let api = try api(server.url, Self.login)
        #expect(try await api.login(email: "a@b", password: "pw") == .signedIn(Tokens(access: "A")))
        await #expect(
            throws: LoginError.misconfigured(#"The API's description has no "profile"; add it"#)
        ) {
            try await api.profile(accessToken: "A")
        }
        await #expect(throws: LoginError.sessionExpired) {
            try await api.refresh(refreshToken: "R")
        }
        #expect(try await !api.revoke(Tokens(access: "A")))
        #expect(server.requests.count == 1)
    }

    @Test func `a logout that needs a refresh token is sent only with one`() async throws {
        let server = try StubServer(["/out": .answer(200)])
        let logout =
            #""logout":{"request":"DELETE /out","json":"{refresh}","answers":[{"status":200}]}"#
        let api = try api(server.url, "\(Self.login),\(logout)")
        #expect(try await !api.revoke(Tokens(access: "A")))
        #expect(try await api.revoke(Tokens(access: "A", refresh: "R")))
        #expect(server.requests.map(\.body) == [#""R""#])
    }
}
