import Foundation
import TestSupport
import Testing

private let examples = Project.root + "/Scripts/examples"

/// What a CI job uses: `--api`, headers, traces and reports.
struct SmokeTestEndToEndTests {
    let folder: Folder
    let server: StubServer
    var loginflow: String { "loginflow -q --server \(server.url) --api api.json" }

    init() throws {
        folder = try Folder()
        server = try StubServer(["/in": .answer(200, #"{"token":"T0KEN","user":{"name":"Ann"}}"#)])
        try folder.write(
            #"{"login": {"request": "POST /in", "json": {"p": "{password}"}, "answers": [{"status": 200, "access": "/token"}]}}"#,
            to: "api.json")
    }

    @Test func `headers are sent, and a trace has no values`() async throws {
        let outcome = try await folder.run(
            "KEY=s3cret \(loginflow) --trace --header 'X-A: 1' --header X-B:2 --header-env X-Key=KEY",
            input: signIn + "expect isLoggedIn true")
        #expect(outcome.status == 0)
        #expect(
            outcome.errors.replacing(/\d+ ms/, with: "N ms")
                == "POST \(server.url)/in 200 in N ms: /token /user/name\n")
        #expect(
            ["X-A", "X-B", "X-Key"].map { server.requests[0][$0] } == [["1"], ["2"], ["s3cret"]])
    }

    @Test func `a description that alters the password passes no script`() async throws {
        try folder.write(
            folder.read("api.json").replacing("{password}", with: "${password}"), to: "api.json")
        try folder.write(signIn + "expect isLoggedIn true", to: "script")
        let outcome = try await folder.run("\(loginflow) script script")
        #expect(outcome.status == 2)
        #expect(outcome.errors.contains("/login/json/p: the $ before {password} would be sent too"))
    }

    @Test func `a failed expect shows the last exchange unasked`() async throws {
        let outcome = try await folder.run(loginflow, input: signIn + "expect isLoggedIn false")
        #expect(
            outcome.status == 1
                && outcome.errors.contains("; last exchange: POST \(server.url)/in 200 in "))
        #expect(!outcome.errors.contains("T0KEN"))
    }

    @Test func `a session is tied to the description, but not to its layout`() async throws {
        try await folder.run("\(loginflow) --session s", input: signIn)
        let resume = "echo 'expect isLoggedIn true' | \(loginflow) --session s"
        try folder.write(folder.read("api.json").replacing(", ", with: ",\r\n"), to: "api.json")
        #expect(try await folder.run(resume).status == 0)
        try folder.write(
            folder.read("api.json").replacing("/in", with: "/elsewhere"), to: "api.json")
        let outcome = try await folder.run(resume)
        #expect(outcome.status == 2 && outcome.errors.contains("belongs to the backend"))
    }

    @Test(
        arguments: [
            ("--header s3cret", 64, "'Name: value'"), ("--header-env X=s3cret", 64, "is not set"),
            ("--header $'X: a\\ns3cret'", 64, "--header"), ("--scope x", 64, "not for --api"),
            ("--cacert missing", 2, "cannot read missing"),
            ("--api /dev/null", 2, "the API's description in /dev/null"),
            ("--junit api.json", 2, "also an input"),
        ] as [(String, Int32, String)])
    func `a bad option is refused at launch`(option: String, status: Int32, cause: String)
        async throws
    {
        let outcome = try await folder.run("\(loginflow) \(option)", input: signIn)
        #expect(
            outcome.status == status && outcome.errors.contains(cause)
                && !outcome.errors.contains("s3cret"))
        #expect(server.requests.isEmpty)
    }

    @Test func `user names outlast reset and logout, and replay`() async throws {
        let again = "email ann\npassword p\nlogin\nexpect isLoggedIn true\nlogout\nreset\n"
        let outcome = try await folder.run(
            "\(loginflow) --user-names --record r && loginflow replay -q r && head -n 1 r",
            input: again + "login\nexpect error invalidEmail\n" + again)
        #expect(
            (outcome.status, outcome.errors) == (0, "")
                && outcome.output.contains(#""options":"--user-names""#))
        #expect(try await folder.run(loginflow, input: again).status == 1)
    }

    @Test func `a report is valid XML whatever the text, and replaces only a report`() async throws
    {
        try folder.write("", to: "good")
        try folder.write(#"expect email "]]><\u{301}&\"\u{1B}\u{FFFF}""#, to: "<a>&b")
        let check = """
            import xml.etree.ElementTree as tree
            suite = tree.parse("report").getroot()
            print(*map(suite.get, ["tests", "failures", "errors"]))
            for case in suite: print(case.get("name"), *[problem.tag for problem in case])
            """
        let outcome = try await folder.run(
            "for run in 1 2; do loginflow -q --junit report good '<a>&b' missing; done >&2; python3 -",
            input: check)
        #expect(outcome.lines == ["3 1 1", "good", "<a>&b failure", "missing error"])
        #expect(
            try await folder.run("loginflow --junit api.json good").errors.contains(
                "not an earlier report"))
    }

    @Test(.enabled(if: Project.isLinux, "Only libcurl takes a CA file."))
    func `a certificate is trusted by option or variable, and is otherwise named as the cause`()
        async throws
    {
        let server = try await TLSServer()
        try folder.write(
            #"{"login":{"request":"GET /","headers":{"P":"{password}"},"answers":[{"status":200,"error":"server"}]}}"#,
            to: "api.json")
        let command = "loginflow -q --server \(server.url) --api api.json"
        for trusting in [
            "\(command) --cacert \(server.certificate)",
            "SSL_CERT_FILE=\(server.certificate) \(command)",
        ] {
            let outcome = try await folder.run(trusting, input: signIn + "expect error server")
            #expect((outcome.status, outcome.errors) == (0, ""))
        }
        let outcome = try await folder.run(command, input: signIn + "expect error network")
        #expect(outcome.status == 0 && outcome.errors.contains("certificate is not trusted"))
        withExtendedLifetime(server) {}
    }

    @Test func `a bad key for totp is not repeated`() async throws {
        let outcome = try await folder.run("KEY='s3cret!' loginflow", input: "totp-env KEY")
        #expect(
            outcome.status == 2 && outcome.errors.hasPrefix("stdin:1: totp: ")
                && !outcome.errors.contains("s3cret"))
    }
}

private let environment = ProcessInfo.processInfo.environment

@Suite(.enabled(if: environment["ALLAUTH_SERVER"] != nil, "Scripts/test-oauth starts the servers"))
struct SmokeTestRealServerTests {
    func run(_ server: String, _ options: String = "", script: String) async throws -> Outcome {
        let url = try #require(environment[server.uppercased() + "_SERVER"])
        return try await TestSupport.run(
            "KEY='gezd gnbv gy3t qojq gezd gnbv gy3t qojq' loginflow -q --server \(url) --api '\(examples)/\(server).json' \(options)",
            input: script)
    }

    @Test(arguments: Project.files(in: "Scripts/examples", endingIn: ".json"))
    func `each example's script passes against its server`(path: String) async throws {
        let name = URL(fileURLWithPath: path).deletingPathExtension().lastPathComponent
        let outcome = try await run(name, script: Project.read("\(examples)/\(name).login"))
        #expect((outcome.status, outcome.errors) == (0, ""))
    }

    @Test func `simplejwt signs in a user name`() async throws {
        let outcome = try await run(
            "simplejwt", "--user-names",
            script: """
                email demo
                password correct horse
                login
                expect profile.name Named User
                """)
        #expect((outcome.status, outcome.errors) == (0, ""))
    }

    @Test func `allauth takes the code of totp-env`() async throws {
        let outcome = try await run(
            "allauth",
            script: """
                email totp3@example.com
                password correct horse
                login
                expect status needsCode
                totp-env KEY
                expect profile loaded
                logout
                expect revocation done
                """)
        #expect((outcome.status, outcome.errors) == (0, ""))
    }
}
