import TestSupport
import Testing

struct SourceEndToEndTests {
    let folder: Folder

    init() throws {
        folder = try Folder()
    }

    @Test func `a sourced script runs in the same app, and its quit ends only itself`() async throws
    {
        try folder.write("autowait off\nemail a@b\nquit\nreset", to: "form")
        let outcome = try await folder.run(
            "loginflow -q",
            input: "source form\npassword p\nlogin\nexpect error invalidCredentials\noops")
        #expect(outcome.errors.hasPrefix("stdin:5: unknown command"))
    }

    @Test func `an error names the sourced line, and stops both scripts`() async throws {
        try folder.write("\nexpect isLoading true\nstate", to: "bad")
        let outcome = try await folder.run("loginflow -q", input: "source bad\nstate")
        #expect(outcome.status == 1)
        #expect(outcome.output == "")
        #expect(outcome.errors.hasPrefix("bad:2: expected"))
    }

    @Test func `a file that sources itself is refused, by whatever way`() async throws {
        try folder.write("source b", to: "a")
        try folder.write("source ./a", to: "b")
        let outcome = try await folder.run("loginflow a")
        #expect(
            outcome.errors == "b:1: source: ./a is running already, so it would source itself\n")
    }

    @Test func `the prompt goes on from a script's first error, and saves its lines`() async throws
    {
        try await Tmux.session { tmux in
            try tmux.folder.write(signIn.replacing("\r", with: "\n") + "oops\nlogout", to: "in")
            try await tmux.type("loginflow\r")
            try await tmux.wait(forLastLine: "signed out>")
            try await tmux.type("earlier error\rsource in\rsave out\r")
            let rows = try await tmux.wait(forLastLine: "signed in>", after: "Saved out.")
            #expect(rows.contains { $0.hasPrefix("in:4: unknown command") })
            #expect(try tmux.folder.read("out").contains("\nlogin\n"))
            #expect(try await tmux.folder.run("loginflow -q out").status == 0)
        }
    }

    @Test func `sourced lines are saved with fractions of a millisecond, and a pipe is refused`()
        async throws
    {
        try await Tmux.session { tmux in
            let script = """
                fake latency 1.5ms
                email demo@example.com
                password xyzzy
                password-from pw
                login
                refresh
                expect renewal scheduled
                """
            try tmux.folder.write(script, to: "in")
            try await tmux.type("echo correct horse > pw; mkfifo pipe; loginflow\r")
            try await tmux.wait(forLastLine: "signed out>")
            try await tmux.type("source pipe\rsource in\rsave out\r")
            let screen = try await tmux.wait(forLastLine: "signed in>", after: "Saved out.")
                .joined()
            #expect(screen.contains("must be a regular file"))
            #expect(try tmux.folder.read("out").contains("wait 1ms\nwait 0.5ms\n"))
            #expect(try await tmux.folder.run("loginflow -q out").status == 0)
        }
    }

    @Test func `scripts may be nested only so deep`() async throws {
        let outcome = try await run(
            "for n in $(seq 40); do echo source $((n + 1)) > $n; done; loginflow 1")
        #expect(outcome.errors == "32:1: source: scripts may be nested only 32 deep\n")
    }

    @Test(arguments: ["wait 1000h", "email a@b"])
    func `Ctrl-C ends a source at once, and times nothing out`(line: String) async throws {
        try await Tmux.session { tmux in
            let lines = String(repeating: line + "\n", count: 200_000)
            try tmux.folder.write(signIn + "help quit\n" + lines + "help login\n", to: "long")
            try await tmux.type("loginflow -q\r")
            try await tmux.wait(forLastLine: "signed out>")
            try await tmux.type("source long\r")
            try await tmux.wait(for: "the script to start") { $0.contains("Leave") }
            try await tmux.type("\u{03}password-from /dev/stdin\r")
            let rows = try await tmux.wait(
                forLastLine: "signed in>", after: "must be a regular file")
            #expect(!rows.contains("Sign in"))
            #expect(!rows.joined().contains("warning"))
        }
    }
}
