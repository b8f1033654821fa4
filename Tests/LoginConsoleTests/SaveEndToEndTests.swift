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

    @Test func `a saved script passes, with one variable for each distinct secret`() async throws {
        try await Tmux.session { tmux in
            let script = try await save(
                "email otp@example.com", "password xyzzy", "login", "wait 1s", "nonsense", "state",
                "password",
                "battery staple", "password xyzzy", "undo", "expect password battery staple",
                "login", "wait 1s",
                "code 012345", "wait 2s", "jump 1", "logout", "expect status signedOut", "jump end",
                in: tmux)
            #expect(
                ["xyzzy", "battery", "012345", "nonsense", "\nlogout", "jump"].allSatisfy {
                    !script.contains($0)
                })
            #expect(
                script.split(separator: "\n").filter { $0.hasPrefix("#   ") } == [
                    "#   LOGINFLOW_PASSWORD: for `password`, after `email otp@example.com`",
                    "#   LOGINFLOW_PASSWORD_2: for `password`, after `login`",
                    "#   LOGINFLOW_CODE: for `code`, after `login`",
                ])
            #expect(script.contains("expect status signedIn\n"))
            let variables = "LOGINFLOW_PASSWORD=xyzzy LOGINFLOW_PASSWORD_2='battery staple'"
            let outcome = try await tmux.folder.run(
                "\(variables) LOGINFLOW_CODE=012345 loginflow -q saved")
            #expect((outcome.status, outcome.errors) == (0, ""))
            let unset = try await tmux.folder.run("\(variables) loginflow -q saved")
            #expect(
                unset.status == 2
                    && unset.errors.hasSuffix("code-env: the variable LOGINFLOW_CODE is not set\n"))
        }
    }

    @Test func `what was typed before an answer came is saved that way`() async throws {
        try await Tmux.session { tmux in
            let script = try await save(
                "fake latency 10m", "email demo@example.com", "password correct horse", "login",
                "cancel", "login",
                "\u{03}login", in: tmux)
            #expect(script.contains("expect status signingIn\n"))
            #expect(script.contains("expect requests.login 3\n"))
            let outcome = try await tmux.folder.run(
                "LOGINFLOW_PASSWORD='correct horse' loginflow -q saved"
            )
            #expect((outcome.status, outcome.errors) == (0, ""))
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
            ("password-env P\nexpect password a #b\nexpect password-env P", 0, ""),
            (
                "fake account-env a@b P\nemail a@b\npassword a #b\nlogin\nexpect isLoggedIn true",
                0, ""
            ),
            ("password-env EMPTY", 0, "stdin:1: warning: the variable EMPTY is empty\n"),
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
