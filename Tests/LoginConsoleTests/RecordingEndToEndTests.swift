import Foundation
import TestSupport
import Testing

struct RecordingEndToEndTests {
    let fixture = "'\(fixtures)/recording-v1.jsonl'"

    @Test func `the version 1 fixture replays`() async throws {
        let outcome = try await run("loginflow replay \(fixture)")
        #expect((outcome.status, outcome.errors) == (0, ""))
        #expect(outcome.output.hasSuffix("steps replayed; every field agrees.\n"))
    }

    @Test(
        arguments: [
            (
                #"sed '4s/"profile":"loading"/"profile":"idle"/'"#, 1,
                "r:4: step 3, profileNeedsRenewal, differs: profile: recorded idle, replayed loading"
            ),
            (#"sed '1s/"version":1/"version":2/'"#, 2, "r:1: format version 2 is newer"),
            (
                #"sed '1s/"app":"loginflow"/"app":"three-ducks"/'"#, 2,
                "r:1: this is a recording of three-ducks"
            ),
            ("sed 1d", 2, "r:1: not a recording"), ("sed d", 2, "r:1: not a recording"),
            ("head -c 70", 2, "r:1: not a recording"),
            ("sed 3d", 2, "r:3: damaged: expected step 2"),
            ("sed '3s/}$//'", 2, "r:3: damaged: not valid JSON"),
            (#"sed '$s/}$//'"#, 2, "damaged: not valid JSON"),
            (
                #"sed '3s/"action":"[a-zA-Z]*"/"action":"x"/'"#, 2,
                "r:3: damaged: there is no action x"
            ),
            (#"sed '3s/"isLoading"/"x"/'"#, 2, "r:3: damaged: there is no field x"),
            (#"sed '3s/"state"/"x"/'"#, 2, #"r:3: damaged: "state" is missing"#),
            (#"sed '2s/"email"/"x"/'"#, 2, #"r:2: damaged: the payload lacks "email""#),
            ("perl -0777 -pe 's/.{20}\\z//s'", 0, "warning: the last line is cut off"),
        ] as [(String, Int32, String)])
    func `a changed recording`(change: String, status: Int32, message: String) async throws {
        let outcome = try await run("\(change) \(fixture) > r; loginflow replay r")
        #expect(outcome.status == status)
        #expect(outcome.errors.contains(message))
    }

    @Test(arguments: [
        "perl -pe 'chomp if eof'", #"perl -pe 's/$/\r/'"#, "sed G", "iconv -f UTF-8 -t UTF-16",
    ])
    func `a recording that was saved another way replays`(change: String) async throws {
        let outcome = try await run("\(change) \(fixture) > r; loginflow replay r")
        #expect((outcome.status, outcome.errors) == (0, ""))
    }

    @Test func `recording replaces only an empty file or an earlier recording`() async throws {
        let folder = try Folder()
        try await folder.run(
            "echo precious > notes; touch empty; cp \(fixture) earlier; chmod 644 *")
        #expect(try await folder.run("loginflow --record notes").status == 2)
        #expect(try (folder.read("notes"), folder.mode(of: "notes")) == ("precious\n", 0o644))
        for name in ["empty", "earlier", "new"] {
            #expect(
                try await folder.run(
                    "loginflow --quiet --record \(name); wc -l < \(name)", input: "login"
                ).output == "2\n")
            #expect(try folder.mode(of: name) == 0o600)
        }
    }

    @Test(arguments: [
        "--record r r", "--record r < r", "--record link ./r", "--record hard r", "--record=~/r r",
        "--record new --session ./new",
    ])
    func `a recording never replaces an input of its run`(arguments: String) async throws {
        let folder = try Folder()
        try await folder.run("cp \(fixture) r; ln -s r link; ln r hard")
        let outcome = try await folder.run("loginflow \(arguments)")
        #expect(outcome.status == 2 && outcome.errors.contains("also an input"))
        #expect(try await folder.run("cmp r \(fixture) && test ! -e new").status == 0)
    }

    @Test func `a kill leaves every step that was reported`() async throws {
        let folder = try Folder()
        let program = try await RunningProgram("loginflow --record r", in: folder)
        try await program.run("email a@b")
        program.signal(SIGKILL)
        #expect(try await program.finish().status == 128 + SIGKILL)
        let outcome = try await folder.run("loginflow replay r")
        #expect(outcome.lines == ["1 step replayed; every field agrees."])
    }

    @Test(arguments: 0..<20)
    func `a random run replays, and its recording holds no secret`(seed: Int) async throws {
        var random = SeededGenerator(seed: seed)
        let secrets = ["correct horse", "battery staple", "012345", "guess\(random.next())"]
        let kinds = ["login", "code", "profile", "refresh", "logout"]
        let script = (0..<250).map { _ in
            random.pick([
                signIn, "email otp@example.com\npassword battery staple\nlogin", "code 012345",
                "password \(random.pick(secrets + ["''"]))",
                "code \(random.pick(secrets + ["''"]))",
                "email \(random.pick(["Demo@example.com", "''", #""é\n\u{0}\"""#]))",
                random.pick(["login", "cancel", "logout", "logout", "reset", "profile", "refresh"]),
                random.pick(["undo", "redo"]),
                "fake \(random.pick(["hold", "resume", "resume"])) \(random.pick(kinds))",
                "fake fail \(random.pick(kinds)) \(random.pick(["network", "rejected", "throttled"]))",
                "wait \(random.pick(["1s", "20s", "1h"]))",
            ])
        }
        let folder = try Folder()
        try await folder.run("loginflow --session s", input: signIn)
        let outcome = try await folder.run(
            "loginflow --quiet --session s --record r && loginflow replay r",
            input: (["refresh", "logout"] + script).joined(separator: "\n"))
        #expect((outcome.status, outcome.complaints) == (0, []))
        let recording = try folder.read("r")
        #expect(recording.contains("sessionRestored"))
        #expect((secrets + ["fake-"]).allSatisfy { !recording.contains($0) })
    }
}
