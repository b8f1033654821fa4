import Foundation
import TestSupport
import Testing

struct PromptEndToEndTests {
    static let history = ".local/state/loginflow/history"

    func prompt(
        _ command: String = "loginflow", columns: Int = 80, _ body: (Tmux) async throws -> Void
    ) async throws {
        try await Tmux.session(columns: columns) { tmux in
            try await tmux.type("stty -g > before; \(command)\r")
            try await tmux.wait(forLastLine: "signed out>")
            try await body(tmux)
        }
    }

    func expectRestored(
        _ tmux: Tmux, status: Int, sourceLocation: SourceLocation = #_sourceLocation
    ) async throws {
        try await tmux.wait(forLastLine: "$")
        try await tmux.type("echo status $? $(stty -g | cmp - before && echo restored).\r")
        let rows = try await tmux.wait(for: "the status") {
            $0.contains { $0.hasPrefix("status ") }
        }
        #expect(rows.contains("status \(status) restored."), sourceLocation: sourceLocation)
    }

    @Test func `an answer in mid-line appears above the line, which stays intact`() async throws {
        try await prompt(columns: 40) { tmux in
            let wide = String(repeating: "日", count: 20)
            try await tmux.type("fake latency 1s\r\(signIn)email \(wide)ac\u{1B}[D")
            try await tmux.wait(for: "the profile") { $0.contains("Profile: Demo User, age 30.") }
            try await tmux.type("b")
            let rows = try await tmux.wait(forLastLine: wide.dropFirst(11) + "abc")
            #expect(
                rows.suffix(3).prefix(2) == [
                    "Profile: Demo User, age 30.", "signed in> email " + wide.prefix(11),
                ])
            #expect(rows.count { $0.contains("日") } == 2)
        }
    }

    @Test func `a password reaches neither the screen nor the history`() async throws {
        try await prompt { tmux in
            try await tmux.type("password\r")
            try await tmux.wait(forLastLine: "password (hidden):")
            try await tmux.type(
                "oops\u{15}hunter2é\u{7F}\u{1B}[D!\r\u{19}expect password hunter2!\rpassword 'hunter2\r"
            )
            try await tmux.type("# hunter2\u{03}email a@b\r\u{1B}[A\u{1B}[A")
            let rows = try await tmux.wait(forLastLine: "signed out> password", after: "email=a@b")
            #expect(
                !rows.joined().contains("hunter")
                    && !rows.joined().contains("not what was expected"))
            #expect(rows.contains("signed out> expect password ********"))
            #expect(try tmux.folder.read(Self.history) == "password\nemail a@b\n")
            #expect(try tmux.folder.mode(of: Self.history) == 0o600)
        }
    }

    @Test func `a pasted tab is a space, and pasted bytes that are not UTF-8 are a bad line`()
        async throws
    {
        try await prompt { tmux in
            try await tmux.type(
                "password\thunter2\rfake account nobody hunter2\rjump 0\rpassword\rhunter2\rjump end\r"
            )
            try await tmux.folder.run(#"printf 'email caf\351\r' > latin1"#)
            try await tmux.command(#"load-buffer latin1 \; paste-buffer -r"#)
            let screen = try await tmux.wait(forLastLine: "signed out>", after: "not valid UTF-8")
                .joined()
            #expect(
                screen.contains("passwordChanged") && !screen.contains("hunter")
                    && !screen.contains("emailChanged"))
        }
    }

    @Test func `a password in the wrong place reaches no history`() async throws {
        try await prompt { tmux in
            try await tmux.type(
                "email a@b hunter2\remail hunter2\rexpect email hunter2\rpassword-from hunter2\rexpect profile.name hunter2\r"
            )
            try await tmux.type("reset # hunter2\remail c@d\r")
            try await tmux.wait(forLastLine: "signed out>", after: "email=c@d")
            #expect(try tmux.folder.read(Self.history) == "reset\nemail c@d\n")
        }
    }

    @Test func `Ctrl-Y brings back anything but a password`() async throws {
        try await prompt { tmux in
            try await tmux.type("password hunter2\u{17}\u{19}hunter2\u{15}\u{19}\r\u{03}")
            try await tmux.type("email a@b\u{17}\u{19}\u{19}\u{01}\u{0B}\u{19}\r")
            let rows = try await tmux.wait(forLastLine: "signed out>", after: "emailChanged")
            #expect(rows.contains("signed out> email a@bb"))
            #expect(!rows.joined().contains("hunter"))
        }
    }

    @Test func `hidden entry has Ctrl-W, and stays hidden through an ignored SIGHUP`() async throws
    {
        try await prompt(#"sh -c 'trap "" HUP; echo $$ > pid; exec loginflow'"#) { tmux in
            try await tmux.type("email demo@example.com\rpassword\rcorrect pony ")
            try await tmux.wait(forLastLine: "password (hidden):")
            try await tmux.folder.run("kill -HUP $(cat pid)")
            try await tmux.type("\u{17}horse\rlogin\r")
            #expect(try await !tmux.wait(forLastLine: "signed in>").joined().contains("horse"))
            try await tmux.type("quit\r")
            try await expectRestored(tmux, status: 0)
        }
    }

    @Test func `help wraps at words`() async throws {
        try await prompt(columns: 50) { tmux in
            try await tmux.type("help expect status\r")
            let rows = try await tmux.wait(forLastLine: "signed out>", after: "VALUE")
            #expect(
                rows.suffix(5).prefix(2) == [
                    "  VALUE  signedOut, signingIn, needsCode,",
                    "         verifyingCode or signedIn",
                ])
        }
    }

    @Test func `a CRLF paste signs in`() async throws {
        try await prompt { tmux in
            try await tmux.type("email demo@example.com\r\npassword\r\ncorrect horse\r\nlogin\r\n")
            #expect(try await !tmux.wait(forLastLine: "signed in>").joined().contains("horse"))
        }
    }

    @Test(arguments: ["LANG=C", "LANG=xx_XX.UTF-8", "TERM=dumb"])
    func `non-ASCII input is kept`(setting: String) async throws {
        try await prompt("\(setting) loginflow") { tmux in
            try await tmux.type("email pä日本\u{7F}ss\r")
            #expect(
                try await tmux.wait(forLastLine: "signed out>", after: "emailChanged").contains(
                    "emailChanged      email=pä日ss"))
        }
    }

    @Test func `Ctrl-C clears a line, then cancels a sign-in, and never leaves`() async throws {
        try await prompt { tmux in
            try await tmux.type(
                "fake hold login\r\(signIn)quit\u{03}expect isLoading true\r\u{03}\u{12}log\u{03}\u{03}"
            )
            let rows = try await tmux.wait(forLastLine: "signed out>", after: "To leave")
            #expect(rows.contains("signing in> expect isLoading true"))
            #expect(rows.count { $0.hasPrefix("cancelTapped") } == 1)
        }
    }

    @Test func `SIGINT acts as Ctrl-C`() async throws {
        try await prompt(#"sh -c 'echo $$ > pid; exec loginflow'"#) { tmux in
            try await tmux.type("fake hold login\r\(signIn)")
            try await tmux.wait(forLastLine: "signing in>")
            try await tmux.folder.run("kill -INT $(cat pid)")
            #expect(
                try await tmux.wait(forLastLine: "signed out>").contains(
                    "cancelTapped      status=signedOut"))
        }
    }

    @Test func `completion, search, editing keys and earlier history`() async throws {
        try await prompt(
            "mkdir -p .local/state/loginflow; echo 'wait 7m' > \(Self.history); loginflow"
        ) { tmux in
            try await tmux.type(
                "em\tde\t\rfake ho\tl\t\t\u{15}\u{12}7\rump x\u{17}\u{1B}[5~\u{1B}[1~j\u{1B}[4~1\r")
            let rows = try await tmux.wait(forLastLine: "step 1: signed out>")
            #expect(rows.contains("login  logout"))
            #expect(
                try tmux.folder.read(Self.history)
                    == "wait 7m\nemail demo@example.com\nwait 7m\njump 1\n")
        }
    }

    @Test func `a list of completions wraps at words`() async throws {
        try await prompt(columns: 32) { tmux in
            try await tmux.type("fake hold \t")
            let rows = try await tmux.wait(forLastLine: "signed out> fake hold", after: "refresh")
            #expect(rows.suffix(3).dropLast() == ["login  code  profile  refresh", "logout"])
        }
    }

    @Test(arguments: ["oops\rquit\r", "\u{04}"])
    func `leaving restores the terminal and exits 0`(keys: String) async throws {
        try await prompt { tmux in
            try await tmux.type(keys)
            try await expectRestored(tmux, status: 0)
        }
    }

    /// Under `sh -c`, because an interactive bash would mend the terminal itself.
    @Test(arguments: [("TERM", 143), ("HUP", 129), ("SEGV", 139)])
    func `a signal during hidden entry restores the terminal`(signal: String, status: Int)
        async throws
    {
        try await prompt(#"sh -c 'sh -c "echo \$\$ > pid; exec loginflow"; exit $?'"#) { tmux in
            try await tmux.type("password\rabc")
            try await tmux.wait(forLastLine: "password (hidden):")
            try await tmux.folder.run("kill -\(signal) $(cat pid)")
            try await expectRestored(tmux, status: status)
        }
    }

    /// Under `sh -i`, for the same reason.
    @Test func `Ctrl-Z restores the terminal, and fg brings the line back`() async throws {
        try await Tmux.session { tmux in
            try await tmux.type("PS1='% ' sh -i\r")
            try await tmux.wait(forLastLine: "%")
            try await tmux.type("stty -g > before; loginflow\r")
            try await tmux.wait(forLastLine: "signed out>")
            try await tmux.type("email a\u{1A}")
            try await tmux.wait(forLastLine: "%", after: "Stopped")
            try await tmux.type("stty -g > stopped; fg\r")
            try await tmux.wait(forLastLine: "signed out> email a", after: "fg")
            try await tmux.type("x\u{7F}@b\r")
            try await tmux.wait(forLastLine: "signed out>", after: "email=a@b")
            #expect(try tmux.folder.read("stopped") == tmux.folder.read("before"))
        }
    }

    @Test func `with stdout redirected the prompt still works, and stdout is only JSON`()
        async throws
    {
        try await prompt("loginflow --json > out") { tmux in
            try await tmux.type("email a@b\rquit\r")
            try await expectRestored(tmux, status: 0)
            #expect(
                try tmux.folder.read("out").split(separator: "\n").map { $0.prefix(9) } == [
                    #"{"step":1"#
                ])
        }
    }

    @Test func `a home that cannot be written costs only the history`() async throws {
        try await prompt("XDG_STATE_HOME=/dev/null loginflow") { tmux in
            try await tmux.type(signIn)
            #expect(
                try await tmux.wait(forLastLine: "signed in>").count {
                    $0.contains("history will not be saved")
                } == 1)
        }
    }

    @Test func `quitting by signal ends the program, and restores the terminal`() async throws {
        try await prompt("SWIFT_BACKTRACE=enable=yes loginflow") { tmux in
            try await tmux.type("password\r")
            try await tmux.wait(forLastLine: "password (hidden):")
            try await tmux.type("\u{1C}")
            try await expectRestored(tmux, status: 131)
        }
    }
}
