import Foundation
import Login
import LoginOAuth
import TestSupport
import Testing

struct APIDescriptionTests {
    static let answers = #""answers":[{"status":200,"access":"/a"}]"#

    static let keeping =
        #"{"request":"GET /","headers":{"P":"{password}"},"answers":[{"status":200,"keep":{"id":"/id"}}]}"#

    static func login(_ members: String) -> String {
        #"{"login":{"request":"POST /",\#(members),\#(answers)}}"#
    }

    static func request(_ line: String) -> String {
        #"{"login":{"request":"\#(line)","json":"{password}",\#(answers)}}"#
    }

    static func answer(_ members: String) -> String {
        #"{"login":{"request":"POST /","json":"{password}","answers":[{\#(members)}]}}"#
    }

    @Test(
        arguments: [
            ("", "not valid JSON"), ("{\r\n\r\n\"login\" hush}", "line 3: not valid JSON"),
            ("[]", "must be a JSON object"), ("{}", #""login" is missing"#),
            (String(repeating: "[", count: 99) + String(repeating: "]", count: 99), "nested more"),
            (#"{"version":2,"new":1}"#, "/version: must be 1"),
            (
                #"{"log\u001b/in":1}"#,
                #"/log\u{1B}~1in: unknown key; the keys here are version, login"#
            ),
            (#"{"login":{"request":"POST /"}}"#, #"/login: "answers" is missing"#),
            (#"{"login":{"request":"POST /","answers":[]}}"#, "/login/answers: must be a list"),
            (
                #"{"login":{"request":"POST /","json":"{password}",\#(answers)},"profile":{"request":"GET /","answers":[{"status":401}]}}"#,
                #"/profile/answers/0: needs "error""#
            ),
            (request("/login"), "/login/request: must be a method and a path"),
            (request("POST example.com/"), "/login/request: must be a method and a path"),
            (request("POST http://example.com/"), "/login/request: a URL must be https"),
            (request("POST https://a:hush@example.com/"), "/login/request: a URL must be https"),
            (request("POST /{a b}"), "/login/request: must be a method and a path"),
            (request("POST /{1}"), "/login/request: the path has a character"),
            (request("POST /{id}"), #"/login/request: "login" has no slot {id}"#),
            (#"{"login":[]}"#, "/login: must be a request, or a list"),
            (
                #"{"login":[{"request":"GET /",\#(answers)},{}]}"#,
                "/login/0/answers/0/access: only the last request"
            ),
            (
                #"{"login":[\#(keeping),{"request":"GET https://{id}.example.com/",\#(answers)}]}"#,
                "/login/1/request: a URL must be https"
            ),
            (
                #"{"login":[{"request":"GET /{id}","answers":[{"status":200}]},\#(keeping)]}"#,
                #"/login/0/request: "login" has no slot {id}"#
            ),
            (
                #"{"login":[\#(keeping),{"request":"GET /",\#(answers)}],"refresh":{"request":"GET /{id}",\#(answers)}}"#,
                #"/refresh/request: "refresh" has no slot {id}"#
            ),
            (answer(#""status":200,"keep":{"a b":"/a"}"#), "/login/answers/0/keep/a b: a name is"),
            (
                answer(#""status":200,"keep":{"code":"/a"}"#),
                "/login/answers/0/keep/code: {code} is a slot"
            ),
            (answer(#""status":400,"message":"""#), "/login/answers/0/message: must not be empty"),

            (
                answer(#""status":400,"message":"No","access":"/a""#),
                #"/login/answers/0: "message" and"#
            ),
            (
                answer(#""status":400,"error":"server","keep":{}"#),
                #"/login/answers/0: "error" and"#
            ),
            (request("post /"), "/login/request: the method must be"),
            (request("POST /?p={password}"), "/login/request: a path has no slots"),
            (request(#"POST /a\nb"#), "/login/request: the path has a character"),
            (request("GET /"), "/login/json: a GET has no body"),
            (login(#""body":{}"#), "/login/body: unknown key"),
            (login(#""json":{},"form":{}"#), #"/login: "json" and "form" cannot go together"#),
            (
                login(#""json":{"a":["{pasword}"]}"#),
                #"/login/json/a/0: "login" has no slot {pasword}"#
            ),
            (login(#""form":{"a":"{code}"}"#), #"/login/form/a: "login" has no slot {code}, only"#),
            (login(#""json":{"a":"{{email}}"}"#), "/login/json/a: a slot has one pair of braces"),
            (login(#""json":{"a":"{email} {{email}}"}"#), "/login/json/a: a slot has one pair"),
            (login(#""form":{"a":[]}"#), "/login/form/a: a form's field must be"),
            (login(#""headers":{"A":"hush\nB: 1"}"#), "/login/headers/A: the header A cannot hold"),
            (login(#""headers":{"A":1}"#), "/login/headers/A: must be a string"),
            (answer(#""access":"/a""#), #"/login/answers/0: "status" is missing"#),
            (answer(#""status":[200,"401"]"#), "/login/answers/0/status/1: must be a number"),
            (answer(#""status":[]"#), "/login/answers/0/status: must list"),
            (
                answer(#""status":200"#),
                #"/login/answers/0: needs "access", "challenge" or "error""#
            ),
            (answer(#""status":200,"name":"/a""#), "/login/answers/0/name: unknown key"),
            (
                answer(#""status":200,"access":"a""#),
                "/login/answers/0/access: must be a JSON Pointer"
            ),
            (
                answer(#""status":200,"access":"/a~b""#),
                "/login/answers/0/access: in a JSON Pointer"
            ),
            (
                answer(#""status":200,"access":"cookie:""#),
                "/login/answers/0/access: must be a JSON"
            ),
            (
                answer(#""status":200,"if":{"a":1}"#),
                "/login/answers/0/if/a: must be a JSON Pointer"
            ),
            (
                answer(#""status":200,"if":{"header:A":1}"#),
                "/login/answers/0/if/header:A: must be a"
            ),
            (answer(#""status":200,"error":"wrong""#), "/login/answers/0/error: must be one of"),
            (
                answer(#""status":200,"error":"server","access":"/a""#),
                #"/login/answers/0: "error" and"#
            ),
            (
                answer(#""status":200,"challenge":"/a","access":"/a""#),
                #"/login/answers/0: "challenge" and"#
            ),
            (
                answer(#""status":200,"seconds":"/a","milliseconds":"/a""#),
                #"/login/answers/0: "seconds" and"#
            ),
        ] as [(String, String)])
    func `a mistake is refused with its place`(text: String, start: String) throws {
        let mistake = try #require(throws: ValidationError.self) {
            try APIDescription(Array(text.utf8))
        }
        #expect(mistake.description.hasPrefix(start) && !mistake.description.contains("hush"))
    }

    static let neverSent = #""login" never sends its secret; write that as {password}"#
    static let twice = "this key is given twice; give it once"

    @Test(
        arguments: [
            (#""{password}""#, []), (#""{email}:{password}""#, []),
            (#"{"query":"mutation($password: String!) { a }","p":"{password}"}"#, []),
            (#"{"p":"{password}","a":{"p":"\"p\":"},"b":[{"p":1},{"p":"p"}]}"#, []),
            (
                #""${password}""#,
                ["/login/json: the $ before {password} would be sent too; remove it"]
            ),
            (
                ##"["#{email}","{password}"]"##,
                ["/login/json/0: the # before {email} would be sent too; remove it"]
            ),
            (
                #""{password} ""#,
                ["/login/json: the space around {password} would be sent too; remove it"]
            ),
            (#"{"grant":"password","p":"$password"}"#, ["/login/json/p: \(neverSent)"]),
            (#""{{ password }}""#, ["/login/json: \(neverSent)"]),
            (#""<PASSWORD>""#, ["/login/json: \(neverSent)"]),
            (#""hush""#, ["/login: \(neverSent)"]),
            (
                #"["{password}",[1,2],{"a/":{},"b":"},\\","\u0061/" :2}]"#,
                ["/login/json/2/a~1: \(twice)"]
            ),
        ] as [(String, [String])])
    func `a mistake that could give a false pass is refused, with its cure`(
        body: String, mistakes: [String]
    ) {
        #expect(Self.mistakes(in: Self.login(#""json":\#(body)"#)) == mistakes)
    }

    static func mistakes(in text: String) -> [String] {
        do { _ = try APIDescription(Array(text.utf8)) } catch { return [error.description] }
        return []
    }

    @Test(arguments: [
        ("code", "$code", #","access":"/a""#, false),
        ("code", "q($code) {code}", #","access":"/a""#, true),
        ("profile", "me", "", false), ("refresh", ":refresh", #","access":"/a""#, false),
        ("logout", "bye", "", false), ("logout", "{refresh}", "", true),
    ])
    func `each step must send its secret`(step: String, body: String, result: String, isSound: Bool)
    {
        let text = #"""
            {"login":{"request":"POST /","json":"{password}",\#(Self.answers)},
             "\#(step)":{"request":"POST /","json":"\#(body)","answers":[{"status":200\#(result)}]}}
            """#
        #expect(
            Self.mistakes(in: text).map { $0.contains("never sends its secret") }
                == (isSound ? [] : [true]))
    }

    @Test(arguments: [("{email}", true), ("$password", false)])
    func `a login that gives a challenge needs no password`(body: String, isSound: Bool) {
        let text =
            #"{"login":{"request":"POST /","json":"\#(body)","answers":[{"status":200,"challenge":"/c"}]}}"#
        #expect(Self.mistakes(in: text).isEmpty == isSound)
    }

    @Test(arguments: Project.files(in: "Scripts/examples", endingIn: ".json"))
    func `an example has no mistake`(path: String) throws {
        #expect(try Self.mistakes(in: Project.read(path)) == [])
    }

    @Test func `an app is told of a mistake, or of a URL that takes no path`() throws {
        for (url, text, cause) in [
            ("https://example.com", "{}", #""login" is missing"#),
            ("https://example.com/?a", Self.request("POST /"), "cannot have a ?"),
        ] {
            let error = #expect(throws: LoginError.self) {
                try JSONAPI(server: #require(ServerURL(url)), description: Data(text.utf8))
            }
            #expect(error?.message.contains(cause) == true)
        }
    }

    @Test(
        arguments: [String.Encoding.utf8, .utf16LittleEndian, .utf16BigEndian])
    func `a file reads as editors save it`(encoding: String.Encoding) throws {
        let text = try Project.read("Scripts/examples/allauth.json")
            .replacing(#""{code}""#, with: #""{code}", "lieu": "café 🔑""#)
        let saved = try #require(
            ("\u{FEFF}" + text.replacing("\n", with: "\r\n")).data(using: encoding))
        #expect(
            try APIDescription(Array(saved)).canonicalText
                == APIDescription(Array(text.utf8)).canonicalText)
    }

    @Test func `a file that is cut short anywhere is refused`() throws {
        let file = try Array(Project.read("Scripts/examples/allauth.json").utf8)
        let end = try #require(file.lastIndex(of: UInt8(ascii: "}")))
        let readLengths = (0...end + 1).filter { (try? APIDescription(Array(file[..<$0]))) != nil }
        #expect(readLengths == [end + 1])
    }

    @Test func `a file that lacks one byte is refused, unless that was in a name of the server's`()
    {
        let file = Array(
            #"{"login":{"request":"POST /x","json":"{password}","answers":[{"status":200,"access":"/y"}]}}"#
                .utf8)
        let dispensable = file.indices.filter { index in
            var damaged = file
            damaged.remove(at: index)
            return (try? APIDescription(damaged)) != nil
        }
        #expect(dispensable.map { file[$0] } == Array("xy".utf8))
    }
}
