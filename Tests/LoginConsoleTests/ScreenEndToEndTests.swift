import TestSupport
import Testing

/// Runs `body` at a fresh prompt.
func prompt(
    columns: Int = 80, rows: Int = 24, editrc: String = "", _ body: (Tmux) async throws -> Void
) async throws {
    try await Tmux.session(columns: columns, rows: rows) { tmux in
        try tmux.folder.write(editrc, to: ".editrc")
        try await tmux.type("loginflow\r")
        try await tmux.wait(forLastLine: "signed out>")
        try await body(tmux)
    }
}

/// What the prompt shows, and the keys that edit a line.
struct ScreenEndToEndTests {
    @Test func `help fits one screen, with the form first`() async throws {
        let lines = try await run("loginflow", input: "?").output.split(
            separator: "\n", omittingEmptySubsequences: false)
        #expect(lines.count <= 23)
        #expect(lines.allSatisfy { $0.count <= 80 })
        #expect(
            lines.prefix(3).map { $0.split(separator: " ")[0] } == ["email", "password", "login"])
        #expect(lines.count { $0.contains("-env") } == 1)
    }

    @Test func `help says when a command applies, and its example runs`() async throws {
        let lines = try await run("loginflow", input: "help loginTapped").lines
        #expect(lines.contains { $0.hasPrefix("It applies while signed out") })
        let example = lines.drop { $0 != "Example:" }.dropFirst() + ["expect isLoggedIn true"]
        #expect(try await run("loginflow", input: example.joined(separator: "\n")).status == 0)
    }

    @Test func `an action can be typed by its name, and its secret is masked`() async throws {
        try await prompt { tmux in
            try await tmux.type(
                "emailChanged demo@example.com\rpasswordChanged correct horse\rloginTapped\r")
            let rows = try await tmux.wait(forLastLine: "signed in>")
            #expect(rows.contains("signed out> passwordChanged ********"))
            #expect(
                try tmux.folder.read(PromptEndToEndTests.history)
                    == "emailChanged demo@example.com\nloginTapped\n")
        }
        #expect(try await run("loginflow", input: "throttleEnded").status == 2)
    }

    @Test func `state starts with a picture of the form`() async throws {
        try await prompt(columns: 40, rows: 60) { tmux in
            try await tmux.type("email a@b\rlogin\rclear\rstate\r")
            let rows = try await tmux.wait(forLastLine: "signed out>", after: "renewal.error")
            #expect(
                rows.drop { $0 != "signed out> state" }.dropFirst(2).prefix(4) == [
                    "  E-mail    [ a@b                    ]",
                    "  Password  [                        ]",
                    "  Enter your password.", "  [ Sign in ]",
                ])
        }
    }

    @Test func `change lines and the timeline wrap at words, and show a renewal`() async throws {
        try await prompt(columns: 40, rows: 60) { tmux in
            try await tmux.type(signIn + "wait 1s\rfake hold refresh\rrefresh\rtimeline\r")
            let rows = try await tmux.wait(forLastLine: "signed in>", after: "(start)")
            #expect(rows.contains("refreshTapped     renewal=inFlight"))
            #expect(rows.count { $0.hasSuffix(" status=signedIn") } == 2)
        }
    }

    @Test func `Up brings back a mistyped line, which the file does not keep`() async throws {
        try await prompt { tmux in
            try await tmux.type("emial a@b\rpasword xyzzy\r\u{1B}[A")
            try await tmux.wait(forLastLine: "signed out> emial a@b", after: "`password`")
            try await tmux.type("\u{1B}[D\u{1B}[D\u{1B}[D\u{15}email \r")
            try await tmux.wait(forLastLine: "signed out>", after: "email=a@b")
            #expect(try tmux.folder.read(PromptEndToEndTests.history) == "email a@b\n")
        }
    }

    @Test(arguments: ["bind -v\n", "\u{FEFF}# Mine.\r\nloginflow:bind -v\r\nother:bind -e"])
    func `editrc turns vi mode on`(editrc: String) async throws {
        try await prompt(editrc: editrc) { tmux in
            try await tmux.type("xemail a@b\u{1B}0x\r\u{1B}[A")
            try await tmux.wait(forLastLine: "signed out> email a@b", after: "email=a@b")
        }
    }

    @Test func `nothing in editrc shows or keeps a secret`() async throws {
        let editrc = """
            bind -v
            edit off
            setty -d -x +echo
            bind ^T ed-clear-"screen"
            bind ^O vi-histedit
            """
        try await prompt(editrc: editrc) { tmux in
            try await tmux.type("password xyzzy\u{1B}v#A\u{15}password xyzzy\r")
            try await tmux.type("\u{1B}.puA\rpassword\rxyzzy\remail a@b\r")
            let rows = try await tmux.wait(forLastLine: "signed out>", after: "email=a@b")
            #expect(!rows.joined().contains("xyzzy"))
        }
    }

    @Test func `neither Ctrl-L nor a tall line puts a password in the scrollback`() async throws {
        try await prompt(columns: 40, rows: 6) { tmux in
            let long = String(repeating: "xyzzy", count: 100)
            try await tmux.type("password xyzzy\u{0C}\rpassword \(long)\r")
            try await tmux.type("expect password \(long)\remail a@b\r")
            let screen = try await tmux.wait(forLastLine: "signed out>", after: "email=a@b")
                .joined()
            #expect(!screen.contains("xyzzy"))
            #expect(!screen.contains("not what was"))
        }
    }

    @Test(arguments: ["xterm", "dumb"])
    func `a secret is only ever a mask, and a mistyped line keeps only known words`(
        terminal: String
    ) async throws {
        try await Tmux.session { tmux in
            try await tmux.type("TERM=\(terminal) loginflow\r")
            try await tmux.wait(forLastLine: "signed out>")
            try await tmux.type("password xyzzy")
            try await tmux.wait(forLastLine: "signed out> password ********")
            try await tmux.type("\u{17}\u{7F}\u{7F}")
            try await tmux.wait(forLastLine: "signed out> passwor")
            try await tmux.type(
                "d xyzzyy\u{7F}\rexpect password xyzzy\rfake account a@b xyzzy\u{03}")
            try await tmux.type(
                "pasword xyzzy\rpassword=xyzzy\rlogin a@b xyzzy\remail a@b xyzzy\remail a@b\r")
            let rows = try await tmux.wait(forLastLine: "signed out>", after: "email=a@b")
            #expect(!rows.joined().contains("xyzzy"))
            #expect(!rows.joined().contains("not what was"))
            #expect(rows.contains("signed out> login"))
        }
    }

    @Test(arguments: ["bind -v", "bind ^W ed-delete-prev-word # not bind -v"])
    func `moving by words leaves the keys that follow as text`(editrc: String) async throws {
        try await prompt(editrc: editrc) { tmux in
            try await tmux.type("email a@b\u{1B}[H\u{1B}[1;5C\u{1B}[1;5Dxx")
            try await tmux.wait(forLastLine: "signed out> xxemail a@b")
        }
    }

    @Test func `a comment in editrc chooses no keymap`() async throws {
        try await prompt(editrc: "bind ^W ed-delete-prev-word # not bind -v") { tmux in
            try await tmux.type("email a@bc\u{02}\u{0B}d")
            try await tmux.wait(forLastLine: "signed out> email a@bd")
        }
    }

    @Test func `an unknown binding and an interrupted search leave the prompt clean`() async throws
    {
        try await prompt(editrc: "bind -v\nbind ^I rl_complete") { tmux in
            try await tmux.type("abc\u{1B}/x\u{03}email a@b\r")
            let rows = try await tmux.wait(forLastLine: "signed out>", after: "email=a@b")
            #expect(rows.contains("signed out> email a@b"))
            #expect(!rows.joined().contains("rl_complete"))
        }
    }

    @Test func `state leaves out the empty fields only at the prompt`() async throws {
        try await prompt { tmux in
            try await tmux.type("state\r")
            let rows = try await tmux.wait(forLastLine: "signed out>", after: "isLoggedIn")
            #expect(!rows.joined().contains("profile.name"))
        }
        #expect(try await run("loginflow", input: "state").output.contains("profile.name"))
    }
}
