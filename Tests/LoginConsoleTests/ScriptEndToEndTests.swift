import Foundation
import TestSupport
import Testing

let signIn = "email demo@example.com\npassword correct horse\nlogin\n"
let fixtures: String = Project.root + "/Tests/LoginConsoleTests/Fixtures"

struct ScriptEndToEndTests {
    @Test(arguments: Project.loginScripts)
    func `a scenario passes, and its recording replays`(path: String) async throws {
        let outcome = try await run(
            "loginflow --quiet --record r '\(path)' && loginflow replay --quiet r")
        #expect((outcome.status, outcome.output, outcome.complaints) == (0, "", []))
    }

    @Test func `there are scenarios`() {
        #expect(Project.loginScripts.count > 40)
    }

    @Test(
        arguments: [
            (
                "expect status signedIn", 1,
                "stdin:2: expected status to be signedIn, but it is signedOut"
            ),
            (
                "expect not status signedOut", 1,
                "stdin:2: expected status not to be signedOut, but it is"
            ),
            ("expect not password ''", 1, "stdin:2: expected password not to be that, but it is"),
            (
                "expect not isLoading maybe", 2,
                "stdin:2: expect not isLoading: VALUE must be true or false"
            ),
            (
                "expect not", 2,
                "stdin:2: expect not: the field is missing; `help expect not` lists them all"
            ),
            (
                "loginFailed network", 2,
                "stdin:2: the app sends `loginFailed`, so it cannot be typed; `help fake` shows how to steer the answers"
            ),
            ("expect password guess", 1, "stdin:2: password is not what was expected"),
            ("expect requests.login 1", 1, "stdin:2: expected requests.login to be 1, but it is 0"),
            ("expect isLoading maybe", 2, "stdin:2: expect isLoading: VALUE must be true or false"),
            (
                "password", 2,
                "stdin:2: password: PASSWORD is missing; only the prompt can ask for it"
            ),
            ("fake release login", 2, "stdin:2: fake release: no login request is held"),
            ("password-from nowhere", 2, "stdin:2: cannot read nowhere: No such file or directory"),
            ("jump 1", 2, "stdin:2: jump: that step is not kept; the timeline has 0 to 0"),
        ] as [(String, Int32, String)])
    func `a script stops at its first error`(line: String, status: Int32, message: String)
        async throws
    {
        let outcome = try await run("loginflow", input: "# comment\n\(line)\nemail a@b\n")
        #expect((outcome.status, outcome.output, outcome.errors) == (status, "", message + "\n"))
    }

    @Test func `a night offline keeps the session, and each script warns once`() async throws {
        let folder = try Folder()
        try folder.write(
            signIn + """
                fake offline
                wait 8h
                expect renewal.error network
                expect not status signedOut
                fake online
                wait 6m
                expect renewal scheduled
                """, to: "night")
        let outcome = try await folder.run("loginflow --quiet night night")
        #expect(outcome.status == 0)
        #expect(outcome.errors.ranges(of: "the renewal failed").count == 2)
    }

    @Test(arguments: [
        "invalidCredentials", "invalidCode", "codeExpired", "sessionExpired", "throttled",
        "network",
        "timeout", "server", "malformed", "refused", "misconfigured",
    ])
    func `fake fail takes an error by the name that expect uses`(name: String) async throws {
        let outcome = try await run(
            "loginflow --quiet", input: "fake fail login \(name)\n\(signIn)expect error \(name)")
        #expect((outcome.status, outcome.errors) == (0, ""))
    }

    @Test(arguments: ["-h", "--help"])
    func `after two dashes an option is a file's name`(name: String) async throws {
        let outcome = try await run("echo 'email a@b' >./\(name); loginflow -- \(name)")
        #expect(outcome.output == "emailChanged      email=a@b\n")
    }

    @Test func `keep-going exits with the highest code, and quit ends a script`() async throws {
        let outcome = try await run(
            "loginflow --keep-going", input: "oops\nexpect email x\nemail a@b\nquit\nlogin\n")
        #expect((outcome.status, outcome.lines) == (2, ["emailChanged      email=a@b"]))
    }

    @Test func `each script gets a fresh app, and a summary ends the run`() async throws {
        let folder = try Folder()
        try folder.write("expect status signedOut\n" + signIn, to: "good")
        try folder.write("expect email x", to: "bad")
        let outcome = try await folder.run("loginflow good bad missing . good")
        #expect((outcome.status, outcome.lines.last) == (2, "2 passed, 3 failed"))
        #expect(
            outcome.errors.contains("bad:1: ")
                && outcome.errors.contains("cannot read .: Is a directory"))
        #expect(folder.names == ["bad", "good"])
    }

    @Test(arguments: [
        "--nope", "--json=1", "--session", "--record r a b", "--session s a b", "--scope x",
        "--json replay r",
        "--server http://example.com", "--server https://me:hunter2@example.com",
        "--client-secret=hunter2",
        "replay", "explore --depth x", "explore --find status=x", "explore --find x=1",
        "explore --find status",
    ])
    func `bad options exit 64`(arguments: String) async throws {
        let outcome = try await run("loginflow \(arguments)")
        #expect((outcome.status, outcome.output) == (64, ""))
        #expect(outcome.errors.hasPrefix("loginflow: ") && !outcome.errors.contains("hunter2"))
    }

    @Test func `JSON has one object a line, of each kind`() async throws {
        let outcome = try await run(
            "loginflow --json --echo - /dev/null",
            input: "email \"a\\\"\\u{1B}\"\nlogout\nstate\nhelp quit\n")
        let state =
            #"{"email":"a\"\u001b","password":"","status":"signedOut","isLoading":false,"isLoggedIn":false,"#
            + #""error":"none","errorMessage":"","user.id":"","profile":"idle","profile.name":"","profile.email":"","profile.age":"","#
            + #""renewal":"none","renewal.error":"none","approval":"none","approval.url":"","approval.code":""}"#
        #expect(
            outcome.lines == [
                #"{"echo":"email \"a\\\"\\u{1B}\""}"#,
                #"{"step":1,"action":"emailChanged","state":\#(state)}"#,
                #"{"echo":"logout"}"#, #"{"step":2,"action":"logoutTapped","state":\#(state)}"#,
                #"{"notice":"already signed out"}"#, #"{"echo":"state"}"#, #"{"state":\#(state)}"#,
                #"{"echo":"help quit"}"#, #"{"text":"quit"}"#, #"{"text":"Leave"}"#,
                #"{"text":"Example:"}"#, #"{"text":"  quit"}"#,
                #"{"passed":2,"failed":0}"#,
            ])
    }

    @Test(arguments: ["", "--json"])
    func `no secret reaches any output or the recording`(format: String) async throws {
        let script = """
            fake account a@b hunter2
            email a@b
            password hunter2
            state
            expect password hunter22
            # password hunter2
            hunter2
            pasword hunter2
            password "hunter2
            password “hunter2”
            login hunter2
            help hunter2
            expect hunter2
            code hunter2
            password-from secret
            expect password hunter2
            login
            refresh
            timeline
            """
        let command =
            #"printf '\xef\xbb\xbfhunter2\r\nx' > secret; loginflow \#(format) --echo --log --keep-going --record r; cat r"#
        let outcome = try await run(command, input: script)
        let everything = outcome.output + outcome.errors
        #expect(!everything.contains("hunter") && !everything.contains("fake-"))
        #expect(outcome.errors.contains("log: renewalSucceeded accessToken=********"))
    }

    @Test func `a program can converse through pipes`() async throws {
        let program = try await RunningProgram("loginflow", in: Folder())
        try program.send("email a@b")
        try await program.wait(for: "emailChanged")
        #expect(try await program.finish().lines.last == "emailChanged      email=a@b")
    }

    @Test func `a closed pipe ends the program quietly`() async throws {
        let outcome = try await run(
            #"yes state 2>/dev/null | loginflow | head -1; echo "${PIPESTATUS[1]}""#)
        #expect((outcome.lines, outcome.errors) == (["Signed out.", "141"], ""))
    }

    @Test(
        .enabled(if: Project.isLinux, "Only Linux has /dev/full."),
        arguments: [
            "loginflow >/dev/full", "loginflow --help >/dev/full", "loginflow --record /dev/full",
        ])
    func `a full disk is an error`(command: String) async throws {
        let outcome = try await run(command, input: signIn)
        #expect(outcome.status == 2)
        #expect(outcome.errors.hasSuffix("No space left on device\n"))
    }

    @Test(arguments: ["loginflow <&-", "loginflow --record r >&-"])
    func `a closed stream is an error`(command: String) async throws {
        let outcome = try await run(command, input: signIn)
        #expect(outcome.status == 2)
        #expect(outcome.errors.hasSuffix("Bad file descriptor\n"))
    }

    @Test func `an interrupt exits 130`() async throws {
        let program = try await RunningProgram("loginflow", in: Folder())
        program.signal(SIGINT)
        #expect(try await program.finish().status == 130)
    }

    @Test func `an endless line is refused at once`() async throws {
        let outcome = try await run("loginflow /dev/zero")
        #expect(
            (outcome.status, outcome.errors) == (2, "/dev/zero:1: the line is longer than 64 KiB\n")
        )
    }

    @Test(arguments: [("quit\n\n Expect status signedIn", true), ("quit\n# expect\nlogin", false)])
    func `quit is an error if it skips an expect`(script: String, fails: Bool) async throws {
        let outcome = try await run("loginflow --quiet", input: script)
        #expect(outcome.status == (fails ? 2 : 0))
        #expect(outcome.errors.hasPrefix("stdin:1: `quit` would skip a later `expect`") == fails)
    }

    @Test(arguments: [
        "mkfifo pipe; exec 9<> pipe; echo quit >&9; loginflow < pipe",
        "(echo quit; yes) | loginflow",
    ])
    func `quit leaves even if the input never ends`(command: String) async throws {
        #expect(try await run(command).status == 0)
    }

    @Test func `a key in place of a variable's name is not repeated`() async throws {
        let outcome = try await run("loginflow --echo", input: "totp-env JBSWY3DPEHPK3PXP")
        #expect(outcome.status == 2)
        #expect(!(outcome.output + outcome.errors).contains("JBSWY"))
    }

    @Test func `a line that cannot be read is not echoed`() async throws {
        let outcome = try await run(
            #"printf 'email \377\nlogout # \377\n' | loginflow -q --echo --keep-going"#)
        #expect(outcome.output == "> logout\n")
    }

    @Test(arguments: [("10m", 0), ("55m", 1)])
    func `a restored session is as old as the script says`(age: String, renewals: Int) async throws
    {
        let script = "fake restore \(age)\nexpect requests.refresh \(renewals)"
        #expect(try await run("loginflow", input: script).status == 0)
    }
}
