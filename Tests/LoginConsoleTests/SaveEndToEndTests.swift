import TestSupport
import Testing

struct SaveEndToEndTests {
    /// Types the lines at the prompt, saves them, and returns the script.
    func save(_ lines: String..., in tmux: Tmux, program: String = "loginflow") async throws
        -> String
    {
        try await tmux.type(program + "\r")
        try await tmux.wait(for: "a prompt") { $0.last?.hasSuffix(">") == true }
        try await tmux.type((lines + ["save saved"]).map { $0 + "\r" }.joined())
        try await tmux.wait(for: "the script to be saved") {
            $0.contains { $0.hasPrefix("Saved saved.") }
        }
        return try tmux.folder.read("saved")
    }

    func expectPass(in tmux: Tmux, sourceLocation: SourceLocation = #_sourceLocation) async throws {
        let outcome = try await tmux.folder.run("loginflow -q saved")
        #expect(outcome.status == 0, "\(outcome.errors)", sourceLocation: sourceLocation)
    }

    /// What the screen says, without the line breaks of wrapping.
    func text(of tmux: Tmux) async throws -> String {
        try await tmux.screen().joined(separator: " ")
    }

    @Test func `a saved script passes with no variables, and holds only published secrets`()
        async throws
    {
        try await Tmux.session { tmux in
            let script = try await save(
                "email otp@example.com", "password xyzzy", "login", "wait 1s", "nonsense", "state",
                "password", "battery staple", "password xyzzy", "undo",
                "expect password battery staple", "login", "wait 1s", "code 012 345", "wait 2s",
                "jump 1", "logout", "expect status signedOut", "jump end", in: tmux)
            let lines = script.split(separator: "\n").filter { !$0.hasPrefix("wait") }
            #expect(
                lines.dropFirst().prefix(11) == [
                    "autowait off", "email otp@example.com", "password secret-1", "login",
                    #"password "battery staple""#, "password secret-1", "undo",
                    #"expect password "battery staple""#, "login", "code 012345",
                    "expect email otp@example.com",
                ])
            #expect(lines.contains("expect status signedIn"))
            #expect(try await !text(of: tmux).contains("warning"))
            try await expectPass(in: tmux)
        }
    }

    @Test func `what was typed before an answer came is saved that way`() async throws {
        try await Tmux.session { tmux in
            let script = try await save(
                "fake latency 1000h", "email demo@example.com", "password correct horse", "login",
                "cancel", "login", "\u{03}login", in: tmux)
            #expect(script.contains("expect requests.login 3\n"))
            try await expectPass(in: tmux)
        }
    }

    /// The latencies are so short that answers fall among the lines, wherever the machine puts them.
    @Test(arguments: 0..<12)
    func `a random session is saved as a script that passes`(seed: Int) async throws {
        var random = SeededGenerator(seed: seed)
        let choices = [
            "email demo@example.com", "email otp@example.com", "email oops",
            "password correct horse", "password battery staple", "password xyzzy", "login", "login",
            "login", "cancel", "logout", "code 012345", "code 1", "refresh", "profile", "undo",
            "wait 2ms", "wait 0.5ms", "wait 15s", "wait 54m", "fake latency 0s", "fake latency 15s",
            "fake latency 2ms", "fake hold profile", "fake resume profile",
            "fake fail login throttled",
        ]
        let lines = ["fake latency 1ms"] + (0..<40).map { _ in random.pick(choices) }
        try await Tmux.session { tmux in
            _ = try await save(lines.joined(separator: "\r"), in: tmux)
            try await expectPass(in: tmux)
        }
    }

    @Test func `an expect that failed last is the script's last line`() async throws {
        try await Tmux.session { tmux in
            let script = try await save(
                "expect status needsCode", "email a@b", "expect status signedIn", "state", in: tmux)
            #expect(script.hasSuffix("loginflow.\nemail a@b\nexpect status signedIn\n"))
            #expect(try await text(of: tmux).contains("fails until the bug is fixed"))
            #expect(try await !text(of: tmux).contains("warning"))
            #expect(try await tmux.folder.run("loginflow -q saved").status == 1)
        }
    }

    @Test func `a password in the wrong place is not saved`() async throws {
        try await Tmux.session { tmux in
            let script = try await save(
                "email 'a@b xyzzy'", "login", #"email " xyzzy""#, "expect email xyzzy", in: tmux)
            #expect(!script.contains("xyzzy"))
            try await expectPass(in: tmux)
        }
    }

    @Test func `a user name that has signed in is saved`() async throws {
        try await Tmux.session { tmux in
            let script = try await save(
                "fake account ann xyzzy", "email ann", "password xyzzy", "login", "wait 1s",
                in: tmux, program: "loginflow --user-names")
            #expect(script.contains("\nemail ann\n"))
            #expect(try await tmux.folder.run("loginflow -q --user-names saved").status == 0)
        }
    }

    @Test func `a script that was saved with a session runs without it, and leaves it alone`()
        async throws
    {
        try await Tmux.session { tmux in
            try await tmux.folder.run("loginflow --session s", input: signIn + "logout")
            let script = try await save(
                "save s", "password xyzzy", "login", "wait 1s", "password correct horse", "login",
                "wait 1s", in: tmux,
                program: "loginflow --session s")
            #expect(script.hasPrefix("# Saved at the prompt of loginflow.\n"))
            #expect(try await text(of: tmux).contains("cannot write s: this run uses it"))
            #expect(try tmux.folder.read("s").contains("fake-refresh"))
            try await expectPass(in: tmux)
        }
    }

    @Test func `a run that began with a stored session is not saved`() async throws {
        try await Tmux.session { tmux in
            try await tmux.folder.run("loginflow --session s", input: signIn)
            try await tmux.type("loginflow --session s\r")
            try await tmux.wait(forLastLine: "signed in>")
            try await tmux.type("save saved\r")
            try await tmux.wait(
                forLastLine: "signed in>", after: "cannot start from the stored session")
            #expect(!tmux.folder.names.contains("saved"))
        }
    }

    @Test func `a file that was edited since it was saved is not replaced`() async throws {
        try await Tmux.session { tmux in
            let script = try await save("email a@b", in: tmux)
            try tmux.folder.write(script + "# Mine.\n", to: "saved")
            try await tmux.type("save saved\r")
            try await tmux.wait(forLastLine: "signed out>", after: "cannot write saved")
            #expect(try tmux.folder.read("saved").hasSuffix("# Mine.\n"))
        }
    }

    @Test func `a saved game deals the same cards`() async throws {
        try await Tmux.session { tmux in
            _ = try await save(
                "new hard", "flip 1", "flip 2", "wait 1s", "flip 3", in: tmux,
                program: "three-ducks")
            #expect(
                try await tmux.folder.run("three-ducks -q saved && grep -c '^expect card' saved")
                    .output == "16\n")
        }
    }

    @Test func `save replaces only what this run has saved`() async throws {
        try await Tmux.session { tmux in
            try tmux.folder.write("mine", to: "notes")
            let script = try await save(
                "save notes", "save saved", "email a@b", "help quit", in: tmux)
            try await tmux.type("quit\r")
            try await tmux.wait(forLastLine: "$", after: "cannot write notes: it is not empty")
            #expect(
                try tmux.folder.read("notes") == "mine"
                    && script.hasPrefix("# Saved at the prompt of loginflow."))
            #expect(try tmux.folder.read("saved").contains("expect email a@b"))
        }
    }

    @Test(
        arguments: [
            ("password-env P\nexpect password 'a #b'\nexpect password-env P", 0, ""),
            (
                "fake account-env a@b P\nemail a@b\npassword 'a #b'\nlogin\nexpect isLoggedIn true",
                0, ""
            ),
            (
                "password-env EMPTY", 2,
                "stdin:1: password-env: the variable EMPTY is empty; if that is meant, write \"\" as the secret itself\n"
            ),
            (
                "password-env hunter2", 2,
                "stdin:1: password-env: NAME must be an environment variable that is set\n"
            ),
            ("password-env BAD", 2, "stdin:1: password-env: the variable BAD is not valid UTF-8\n"),
            ("save x", 2, "stdin:1: save: only the prompt can save what was typed\n"),
        ] as [(String, Int32, String)])
    func `a secret can come from the environment`(script: String, status: Int32, errors: String)
        async throws
    {
        let outcome = try await run(#"P='a #b' EMPTY= BAD=$'\xff' loginflow -q"#, input: script)
        #expect((outcome.status, outcome.errors) == (status, errors))
    }
}
