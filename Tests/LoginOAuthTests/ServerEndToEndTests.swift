import Foundation
import Login
import LoginOAuth
import TestSupport
import Testing

let signIn = "email demo@example.com\npassword correct horse\nlogin\n"

struct StubEndToEndTests {
    @Test func `a logout on the last line gets its revocation out`() async throws {
        let server = try StubServer()
        #expect(
            try await run("loginflow --server \(server.url)", input: signIn + "logout").status == 0)
        #expect(server.requests.count { $0.path == "/revoke" } == 2)
    }

    @Test func `a logout just before quit at the prompt gets its revocation out`() async throws {
        let server = try StubServer()
        try await Tmux.session { tmux in
            try await tmux.type("loginflow --server \(server.url)\r")
            try await tmux.wait(forLastLine: "signed out>")
            try await tmux.type(signIn)
            try await tmux.wait(forLastLine: "signed in>")
            try await tmux.type("wait 1h\r")
            try await tmux.wait(forLastLine: "signed in> wait 1h")
            try await tmux.type("\u{03}logout\rquit\r")
            try await tmux.wait(forLastLine: "$", after: "quit")
        }
        #expect(server.requests.count { $0.path == "/revoke" } == 2)
    }

    @Test func `wait takes real time, and a token that cannot be renewed expires`() async throws {
        let server = try StubServer([
            "/token": .answer(200, #"{"access_token":"A","expires_in":1}"#)
        ])
        let outcome = try await run(
            "loginflow --server \(server.url)",
            input: signIn + "wait 1.1s\nexpect error sessionExpired\nfake hold login")
        #expect(outcome.errors == "stdin:6: fake: there is no fake to steer with --server\n")
        #expect(server.requests.count { $0.path == "/token" } == 1)
    }

    @Test func `timers fire while a script waits for its next line`() async throws {
        let server = try StubServer(["/token": .answer(429, headers: ["Retry-After: 1"])])
        let program = try await RunningProgram("loginflow --server \(server.url)", in: Folder())
        try program.send(signIn)
        try await program.wait(for: "throttleEnded")
        #expect(try await program.finish().lines.last == "throttleEnded     error=none")
        #expect(server.requests.count == 2)
    }

    @Test func `after autowait off, a line does not wait for the server`() async throws {
        let server = try StubServer(["/token": .silence])
        let script =
            "autowait off\n" + signIn + "expect status signingIn\ncancel\nexpect error none"
        #expect(try await run("loginflow --server \(server.url)", input: script).status == 0)
    }

    @Test func `a cancel that was typed before the answer is saved that way`() async throws {
        let server = try StubServer(["/token": .silence])
        try await Tmux.session { tmux in
            try await tmux.type("loginflow --server \(server.url)\r")
            try await tmux.wait(forLastLine: "signed out>")
            try await tmux.type(signIn + "cancel\rsave saved\r")
            try await tmux.wait(forLastLine: "signed out>", after: "Saved saved.")
            #expect(
                try tmux.folder.read("saved").contains("autowait off\nlogin\ncancel\nautowait on\n")
            )
            #expect(
                try await tmux.folder.run(
                    "LOGINFLOW_PASSWORD=x loginflow --server \(server.url) saved"
                ).status == 0)
        }
    }

    @Test func `the query of an endpoint's URL is never shown`() async throws {
        let server = try StubServer()
        let folder = try Folder()
        let command = "loginflow --session s --server \(server.url)"
        try await folder.run(
            "\(command) --userinfo-url '\(server.url)/me?key=xyzzy'", input: signIn)
        let errors = try await folder.run("\(command) --userinfo-url '\(server.url)/me?key=xyzzy2'")
            .errors
        #expect(errors.contains("another query"))
        #expect(!errors.contains("xyzzy"))
    }

    @Test func `quit does not wait for a profile`() async throws {
        let server = try StubServer(["/me": .silence])
        try await Tmux.session { tmux in
            try await tmux.type("loginflow --server \(server.url)\r")
            try await tmux.wait(forLastLine: "signed out>")
            try await tmux.type(signIn)
            _ = await server.events.first { $0 == .silentRequestArrived }
            try await tmux.type("quit\r")
            #expect(
                try await !tmux.wait(forLastLine: "$", after: "quit").joined().contains(
                    "profileFailed"))
        }
    }

    @Test(arguments: [
        ("/revoke", "failed"), ("/.well-known/oauth-authorization-server", "none"), ("", "done"),
    ])
    func `a script can tell what became of a revocation`(missing: String, outcome: String)
        async throws
    {
        let server = try StubServer([missing: .answer(404)])
        let result = try await run(
            "loginflow --server \(server.url)",
            input: signIn + "logout\nexpect revocation \(outcome)")
        #expect((result.status, result.errors.contains("warning")) == (0, outcome == "failed"))
        #expect(server.requests.contains { $0.path == "/revoke" } == (outcome != "none"))
    }

    @Test func `what a server sends stays text`() async throws {
        let server = try StubServer([
            "/me": .answer(200, #"{"sub":1,"name":"A\u001b[2J\nB","age":"41"}"#)
        ])
        let outcome = try await run("loginflow --server \(server.url)", input: signIn)
        #expect(outcome.lines.last == #"Profile: A\u{1B}[2J\nB, age 41."#)
        #expect(server.requests.count == 3)
    }

    @Test func `tokens go to no other backend, and to no proxy`() async throws {
        let home = try StubServer()
        let other = try StubServer()
        let folder = try Folder()
        let proxies = "http_proxy=\(other.url) all_proxy=\(other.url)"
        #expect(
            try await folder.run(
                "\(proxies) loginflow --session s --server \(home.url)",
                input: signIn + "expect profile loaded"
            ).status == 0)
        for options in [
            "", "--server \(other.url)", "--server \(home.url) --userinfo-url \(other.url)/me",
        ] {
            #expect(try await folder.run("loginflow --session s \(options)").status == 2)
        }
        #expect(
            try await folder.run(
                "loginflow --session s --server \(home.url)/", input: "expect profile loaded"
            ).status == 0)
        #expect(other.requests.isEmpty && home.requests.count == 5)
    }
}

private let environment: [String: String] = ProcessInfo.processInfo.environment

@Suite(
    .enabled(
        if: environment["OAUTH_SERVER"] != nil,
        "Scripts/test-oauth runs these against django-oauth-toolkit"))
struct RealServerTests {
    let folder: Folder

    init() throws {
        folder = try Folder()
    }

    func expectPass(
        _ script: String,
        options: String = "",
        sourceLocation: SourceLocation = #_sourceLocation
    ) async throws {
        let outcome = try await folder.run(
            "loginflow --server \(issuer) \(options)", input: script)
        #expect((outcome.status, outcome.errors) == (0, ""), sourceLocation: sourceLocation)
    }

    @Test func `sign-in, profile and renewal`() async throws {
        try await expectPass(
            signIn
                + "expect profile.name Demo User\nexpect profile.email demo@example.com\nrefresh\nrefresh\nprofile\nexpect profile loaded\nexpect requests.refresh 2"
        )
    }

    static let renewAndLogOut = """
        expect email demo@example.com
        expect user.id 1
        refresh
        expect renewal scheduled
        logout
        expect revocation done
        """

    let issuer = environment["OAUTH_SERVER"] ?? ""
    let person = Project.root + "/Scripts/oauth/person.py"

    @Test func `a browser signs in, and its tokens are renewed and revoked`() async throws {
        let outcome = try await folder.run(
            "BROWSER='\(person)' loginflow --server \(issuer) --client-id browser",
            input: "login browser\n" + Self.renewAndLogOut)
        #expect((outcome.status, outcome.errors) == (0, ""))
    }

    @Test func `the sign-out URL ends the provider's own session`() async throws {
        let program =
            "COOKIES=c BROWSER='\(person)' loginflow --server \(issuer) --client-id browser --session s"
        #expect(try await folder.run(program, input: "login browser").status == 0)
        let idToken = try #require(
            SavedLogin(decoding: folder.read("s").utf8).session?.tokens.idToken)
        #expect(try await folder.run(program, input: "logout\nexpect revocation done").status == 0)

        func visit(_ url: String) async throws -> String {
            try await folder.run("COOKIES=c '\(person)' --visit '\(url)'").output
        }
        let page = "\(issuer)/applications/"
        #expect(try await visit(page).hasPrefix("200"))
        let api = try OAuthAPI(
            OAuthConfiguration(issuer: #require(ServerURL(issuer)), clientID: "browser"))
        let back = "http://127.0.0.1/signed-out"
        let url = try #require(await api.signOutURL(idToken: idToken, redirectURL: back))
        #expect(try await visit(url.absoluteString) == "302 \(back)\n")
        #expect(try await visit(page).hasPrefix("302 /accounts/login/"))
    }

    @Test func `a device signs in, and its tokens are renewed and revoked`() async throws {
        let outcome = try await folder.run(
            """
            set -o pipefail
            loginflow --server \(issuer) --client-id device --device-url \(issuer)/device-authorization/ |
                while read -r line; do
                    [[ ! $line =~ code\\ (.*)\\ at\\ (.*) ]] || '\(person)' "${BASH_REMATCH[2]}" "${BASH_REMATCH[1]}"
                done
            """, input: "login device\n" + Self.renewAndLogOut)
        #expect((outcome.status, outcome.errors) == (0, ""))
    }

    @Test func `every byte of a password counts`() async throws {
        try await expectPass(
            """
            email plus+tag@example.com
            password p+q&r=s%41 café
            login
            expect error invalidCredentials
            password " p+q&r=s%41 café "
            login
            expect profile.name Plus Tag
            """)
    }

    @Test func `a session lasts across runs, and its tokens are dead after logout`() async throws {
        try await expectPass(signIn, options: "--session s")
        try await expectPass(
            "expect profile.name Demo User\nexpect requests.login 0\nrefresh",
            options: "--session s")
        try await folder.run("cp s stolen")
        try await expectPass("expect profile loaded\nlogout", options: "--session s")
        try await expectPass(
            "expect error sessionExpired\nexpect requests.profile 1\nexpect requests.refresh 1",
            options: "--session stolen")
    }

    @Test func `a confidential client`() async throws {
        try folder.write("s3cret+/ &=\n", to: "secret")
        try await expectPass(
            signIn + "refresh\nexpect isLoggedIn true",
            options: "--client-id confidential --client-secret-file secret")
    }

    @Test(arguments: ["--client-id nobody", "--scope admin", "--client-id confidential"])
    func `a refused client or scope`(options: String) async throws {
        try await expectPass(signIn + "expect error misconfigured", options: options)
    }

    @Test func `a certificate that nobody trusts is refused`() async throws {
        let outcome = try await folder.run(
            "loginflow --server \(#require(environment["OAUTH_UNTRUSTED_SERVER"]))",
            input: signIn + "expect error network")
        #expect(outcome.status == 0 && outcome.errors.contains("certificate is not trusted"))
    }
}
