import Foundation
import TestSupport
import Testing

struct BrowserEndToEndTests {
    let folder: Folder
    let server: StubServer

    init() throws {
        folder = try Folder()
        server = try StubServer.provider()
    }

    /// Runs a script with a browser that makes some stray visits, and then comes back with `query`.
    func run(
        _ script: String, query: String, options: String = "", browser: String = "./browser",
        idleCount: Int = 1
    )
        async throws -> Outcome
    {
        try folder.write(
            #"""
            #!/usr/bin/env bash
            [[ $1 =~ 127.0.0.1%3A([0-9]+).*state=([^\&]+) ]]
            port=${BASH_REMATCH[1]} state=${BASH_REMATCH[2]}
            visit() {
                exec 3<>"/dev/tcp/127.0.0.1/$port"
                printf 'GET %s HTTP/1.1\r\n\r\n' "$1" >&3
                cat <&3 >>pages.part
            }
            # These descriptors are above the one from which bash reads this script.
            ulimit -Sn 512
            for ((idle = 300; idle < 300 + \#(idleCount); idle++)); do
                eval "exec $idle<>/dev/tcp/127.0.0.1/$port"
            done
            visit /favicon.ico
            visit '/callback?state=other&code=forged'
            visit "/callback?state=$state&\#(query)"
            mv pages.part pages
            """#, to: "browser")
        return try await folder.run(
            """
            chmod +x browser
            ulimit -Sn 128
            BROWSER='\(browser)' loginflow --server \(server.url) \(options) || exit
            until [[ -e pages ]]; do sleep 0.01; done
            """, input: script)
    }

    @Test func `only the sign-in's own redirect counts, and it leaves no secret`() async throws {
        let outcome = try await run(
            "login browser\nexpect email ada@example.com", query: "code=hunter2",
            options: "--trace --log --record run.jsonl")
        #expect(outcome.status == 0 && outcome.lines.contains("Signed in."))
        #expect(try folder.read("pages").ranges(of: "404 Not Found").count == 2)
        #expect(try folder.read("pages").contains("You are signed in"))
        #expect(server.tokenRequests.count == 1)
        let verifier = try #require(
            server.tokenRequests.first?.body.firstMatch(of: /code_verifier=([^&]+)/)?.1)
        let written = try outcome.output + outcome.errors + folder.read("run.jsonl")
        #expect(!written.contains("hunter2") && !written.contains(verifier))
        #expect(try await folder.run("loginflow replay run.jsonl").status == 0)
    }

    @Test func `a denial reaches the page, and a quiet script shows the URL`() async throws {
        let outcome = try await run(
            "login browser\nexpect error refused", query: "error=access_denied", options: "-q")
        #expect((outcome.status, outcome.output) == (0, ""))
        #expect(outcome.errors.hasPrefix("Approve the sign-in at \(server.url)/authorize?"))
        #expect(try folder.read("pages").contains("The sign-in was denied"))
    }

    @Test(arguments: ["env A=1 ./browser", #"missing:false::bash "./browser" %s --new-window"#])
    func `the browser may be a list of commands with arguments`(browser: String) async throws {
        let outcome = try await run(
            "login browser\nexpect isLoggedIn true", query: "code=c", browser: browser)
        #expect((outcome.status, outcome.errors) == (0, ""))
    }

    @Test func `a browser sign-in that was cancelled is saved so that it ends`() async throws {
        try await Tmux.session(columns: 400) { tmux in
            try await tmux.type("BROWSER=true loginflow --server \(server.url)\r")
            try await tmux.wait(forLastLine: "signed out>")
            try await tmux.type("login browser\r")
            try await tmux.wait(for: "the URL") { $0.joined().contains("/authorize?") }
            try await tmux.type("cancel\rsave s\r")
            try await tmux.wait(forLastLine: "signed out>", after: "Saved s.")
            try #require(tmux.folder.read("s").contains("autowait off\nlogin browser\ncancel"))
            #expect(try await tmux.folder.run("loginflow --server \(server.url) s").status == 0)
        }
    }

    @Test func `more idle connections than descriptors do not keep the browser out`() async throws {
        let outcome = try await run(
            "login browser\nexpect isLoggedIn true", query: "code=c", idleCount: 150)
        #expect((outcome.status, outcome.errors) == (0, ""))
    }

    @Test func `a port that is taken is named as the cause`() async throws {
        let outcome = try await folder.run(
            "loginflow --server \(server.url) --redirect-url \(server.url)/back",
            input: "login browser\nexpect error misconfigured")
        #expect(outcome.status == 0 && outcome.output.contains("Address already in use"))
    }
}
