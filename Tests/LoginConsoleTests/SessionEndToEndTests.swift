import Foundation
import TestSupport
import Testing

struct SessionEndToEndTests {
    let folder: Folder
    let fixture = "'\(fixtures)/session-v1.json'"

    init() throws {
        folder = try Folder()
    }

    func expectPass(_ script: String, sourceLocation: SourceLocation = #_sourceLocation)
        async throws
    {
        let outcome = try await folder.run("umask 0; loginflow --session s", input: script)
        #expect((outcome.status, outcome.errors) == (0, ""), sourceLocation: sourceLocation)
    }

    @Test func `a session lasts across runs until logout`() async throws {
        try await expectPass(signIn)
        #expect(try folder.mode(of: "s") == 0o600)
        #expect(try !folder.read("s").contains("horse"))
        try await expectPass(
            "expect profile.name Demo User\nexpect requests.login 0\nexpect requests.refresh 0\nrefresh"
        )
        try await expectPass("refresh\nexpect status signedIn\nlogout")
        #expect(try !folder.read("s").contains("Token"))
        try await expectPass("expect status signedOut\nexpect email demo@example.com")
        #expect(folder.names == ["s"])
    }

    @Test func `the version 1 fixture opens, and its old tokens are renewed before the first line`()
        async throws
    {
        try await folder.run("cp \(fixture) s")
        try await expectPass(
            "expect requests.refresh 1\nexpect requests.profile 1\nexpect profile.name Demo User")
        try await expectPass("expect requests.refresh 0\nexpect isLoggedIn true")
    }

    @Test func `a restored session is renewed on its old schedule`() async throws {
        try await expectPass(signIn)
        try await expectPass(
            "wait 40m\nexpect requests.refresh 0\nwait 15m\nexpect requests.refresh 1")
    }

    @Test func `a new process does not know an account that a script added`() async throws {
        try await expectPass("fake account a@b c\nemail a@b\npassword c\nlogin")
        try await expectPass("expect error sessionExpired")
    }

    @Test(arguments: [true, false])
    func `an empty file, or one saved on Windows, is fine`(isEmpty: Bool) async throws {
        try await folder.run("cp \(fixture) s")
        let windowsText = try "\u{FEFF}" + folder.read("s").replacing("\n", with: "\r\n")
        try folder.write(isEmpty ? "" : windowsText, to: "s")
        let outcome = try await folder.run(
            "loginflow --session s", input: (isEmpty ? signIn : "") + "expect isLoggedIn true")
        #expect(outcome.status == 0)
        #expect(outcome.complaints.isEmpty)
    }

    @Test(arguments: [
        ("head -c 150", "damaged: not valid JSON"),
        (#"sed 's/"version" : 1/"version" : 2/'"#, "version 2 is newer"),
        (#"sed 's/"fake"/"https:..x"/'"#, "belongs to the backend https:..x"),
        ("grep -v accessToken", "accessToken"),
        (#"sed 's/"email" : .*/"email" : 1,/'"#, #""email" has the wrong type"#),
        (#"sed 's/"expiresAt" : .*/"expiresAt" : 1e300,/'"#, "out of range"),
        (#"{ yes [ 2>/dev/null | head -n 100000; } <"#, "damaged"),
    ])
    func `a file that cannot be used is refused and left untouched`(change: String, cause: String)
        async throws
    {
        try await folder.run("\(change) \(fixture) > s")
        let before = try folder.read("s")
        let outcome = try await folder.run("loginflow --session s", input: signIn)
        #expect((outcome.status, outcome.output) == (2, ""))
        #expect(outcome.errors.contains(cause) && !outcome.errors.contains("fake-"))
        #expect(try folder.read("s") == before)
    }

    @Test func `a session that others can read becomes private when it is opened`() async throws {
        try await expectPass(signIn)
        try await folder.run("chmod 644 s")
        try await expectPass("expect status signedIn")
        #expect(try folder.mode(of: "s") == 0o600)
    }

    @Test func `a session with the longest name can be renewed`() async throws {
        let name = String(repeating: "n", count: 255)
        let outcome = try await folder.run(
            "loginflow --session \(name)", input: signIn + "refresh\nexpect renewal scheduled")
        #expect(outcome.status == 0)
        #expect(folder.names == [name])
    }

    @Test func `a save that fails is reported`() async throws {
        let outcome = try await folder.run("loginflow --session missing/s", input: signIn)
        #expect(
            (outcome.status, outcome.errors) == (
                2, "stdin:3: cannot write missing/s: No such file or directory\n"
            ))
    }

    @Test func `a stored token is not spent if the new one could not be saved`() async throws {
        try await expectPass(signIn)
        let before = try folder.read("s")
        let outcome = try await folder.run(
            "(ulimit -f 0; loginflow --quiet --keep-going --session s) 2>&1 | cat",
            input: "refresh\nexpect requests.refresh 0")
        #expect(outcome.lines.first == "stdin:1: cannot write s: File too large")
        #expect(outcome.lines.dropFirst().map { $0.contains("its token was not sent") } == [true])
        #expect(try folder.read("s") == before)
        #expect(folder.names == ["s"])
    }

    @Test func `login is an error if the stored session made it do nothing`() async throws {
        try await expectPass(signIn + "login")
        let outcome = try await folder.run("loginflow -q --session s", input: signIn)
        #expect(outcome.status == 2)
        #expect(outcome.errors.hasPrefix("stdin:3: `login` did nothing"))
        try await expectPass("logout\n" + signIn + "login")
    }

    @Test func `a logout with no room still removes the tokens`() async throws {
        try await expectPass(signIn)
        let outcome = try await folder.run(
            "(ulimit -f 0; loginflow -q --session s) 2>&1 | cat", input: "logout")
        #expect(outcome.output == "stdin:1: cannot write s: File too large\n")
        try await expectPass("expect status signedOut")
    }

    @Test func `a leading tilde is the home folder, for reading and for writing`() async throws {
        try await folder.run("echo precious > notes; echo 'correct horse' > pw; mkdir away")
        #expect(
            try await folder.run("cd away; loginflow --session=~/notes", input: signIn).status == 2)
        #expect(
            try await folder.run("cd away; three-ducks --scores=~/notes").errors.contains("damaged")
        )
        #expect(try folder.read("notes") == "precious\n")
        try await folder.run(
            "cd away; loginflow --session=~/s",
            input: "email demo@example.com\npassword-from ~/pw\nlogin")
        try await expectPass("expect status signedIn")
        #expect(
            try await folder.run("HOME= loginflow --session=~/s").errors.contains("HOME is not set")
        )
    }

    @Test(arguments: [".", "s"])
    func `someone else's lock on the folder or the file holds nothing up`(locked: String)
        async throws
    {
        let lock = try folder.lock(locked)
        let outcome = try await folder.run("loginflow --session s", input: signIn + "refresh")
        try lock.close()
        #expect(outcome.status == 0)
    }

    @Test func `two programs on the fake take turns at renewing`() async throws {
        try await expectPass(signIn)
        let program = try await RunningProgram("loginflow -q --session s", in: folder)
        for _ in 1...3 {
            try await program.run("refresh", "refresh", "expect isLoggedIn true")
            try await expectPass("refresh")
        }
        let outcome = try await program.finish("expect requests.refresh 4")
        #expect((outcome.status, outcome.errors) == (0, ""))
    }
}
