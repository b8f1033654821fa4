import Foundation
import TestSupport
import Testing

/// Several programs on one session file. At the start it holds the tokens `A1` and `R1`.
struct SharedSessionEndToEndTests {
    let folder: Folder
    let server: RotatingServer
    var command: String { "loginflow -q --session s --server \(server.url)" }

    init() async throws {
        folder = try Folder()
        server = try RotatingServer()
        try await signInElsewhere(as: "demo")
    }

    func expectPass(_ lines: String..., sourceLocation: SourceLocation = #_sourceLocation)
        async throws
    {
        let outcome = try await folder.run(command, input: lines.joined(separator: "\n"))
        #expect(outcome.status == 0, "\(outcome.errors)", sourceLocation: sourceLocation)
    }

    func start() async throws -> RunningProgram {
        try await RunningProgram(command, in: folder)
    }

    /// Starts a program, and leaves its renewal waiting at the server.
    func startRenewing() async throws -> RunningProgram {
        let program = try await start()
        try await server.pause(at: "/token") { try program.send("refresh") }
        return program
    }

    func signInElsewhere(as name: String) async throws {
        try await folder.run(
            "loginflow --session new --server \(server.url) && mv new s",
            input: "email \(name)@x\npassword p\nlogin")
    }

    @Test func `four programs that each renew ten times all stay signed in`() async throws {
        let renewals = String(repeating: "refresh\n", count: 10)
        try await withThrowingDiscardingTaskGroup { group in
            for _ in 1...4 {
                group.addTask { try await expectPass(renewals, "expect isLoggedIn true") }
            }
        }
        try await expectPass("refresh", "expect requests.refresh 1", "expect renewal scheduled")
        #expect(folder.names == ["s"])
    }

    @Test func `the second to renew takes the first one's tokens`() async throws {
        let program = try await start()
        try await expectPass("refresh")
        let outcome = try await program.finish(
            "refresh", "expect requests.refresh 0", "refresh", "expect isLoggedIn true")
        #expect(outcome.status == 0)
        #expect(try folder.read("s").contains("R3"))
    }

    @Test func `tokens that are due by the time they are taken are renewed at once`() async throws {
        let program = try await start()
        try await expectPass("refresh")
        try folder.write(folder.read("s").replacing(/At" : [\d.]+/, with: #"At" : 1"#), to: "s")
        let outcome = try await program.finish(
            "refresh", "expect requests.refresh 1", "expect renewal scheduled")
        #expect(outcome.status == 0)
        #expect(try folder.read("s").contains("R3"))
    }

    @Test func `a logout revokes due tokens that were taken, but could not be renewed`()
        async throws
    {
        let program = try await start()
        try await expectPass("refresh")
        try folder.write(folder.read("s").replacing(/At" : [\d.]+/, with: #"At" : 1"#), to: "s")
        server.refuseNextRenewal()
        let outcome = try await program.finish("refresh", "expect renewal failed", "logout")
        #expect(outcome.status == 0)
        #expect(server.revoked == ["A2", "R2"])
    }

    enum Ending: CaseIterable { case logout, otherUser, emptyFile }

    @Test(arguments: Ending.allCases)
    func `a session that has ended elsewhere signs out, and is left alone`(ending: Ending)
        async throws
    {
        let program = try await start()
        switch ending {
        case .logout: try await expectPass("logout")
        case .otherUser: try await signInElsewhere(as: "other")
        case .emptyFile: try folder.write("", to: "s")
        }
        let before = try folder.read("s")
        let outcome = try await program.finish(
            "refresh", "expect error sessionExpired", "expect requests.refresh 0")
        #expect(outcome.status == 0)
        #expect(try folder.read("s") == before)
    }

    @Test func `a renewal does not undo a logout, and its tokens are revoked`() async throws {
        let program = try await startRenewing()
        try await expectPass("logout")
        server.resume()
        #expect(try await program.finish("expect status signedOut").status == 0)
        #expect(try !folder.read("s").contains("Token"))
        #expect(server.revoked == ["A1", "A2", "R1", "R2"])
    }

    @Test func `a renewal gives way to a new sign-in, and no revocation endangers that`()
        async throws
    {
        let program = try await startRenewing()
        try await signInElsewhere(as: "demo")
        server.resume()
        #expect(try await program.finish("expect error sessionExpired").status == 0)
        #expect(try folder.read("s").contains("R2"))
        #expect(server.revoked == [])
    }

    @Test func `a logout revokes the tokens that another program renewed`() async throws {
        let program = try await start()
        try await expectPass("refresh")
        #expect(try await program.finish("logout", "expect revocation done").status == 0)
        #expect(try !folder.read("s").contains("Token"))
        #expect(server.revoked == ["A1", "A2", "R1", "R2"])
    }

    @Test(arguments: ["demo", "other"])
    func `the tokens that a sign-in replaces are revoked by its logout`(user: String) async throws {
        try folder.write("", to: "s")
        let program = try await start()
        try await signInElsewhere(as: user)
        #expect(
            try await program.finish("email demo@x", "password p", "login", "logout").status == 0)
        #expect(server.revoked == ["A2", "A3", "R2", "R3"])
    }

    @Test func `a logout leaves another user's session alone`() async throws {
        let program = try await start()
        try await signInElsewhere(as: "other")
        #expect(try await program.finish("logout").status == 0)
        try await expectPass("expect email other@x", "expect isLoggedIn true")
    }

    @Test func `a program that is killed holding the lock blocks nobody`() async throws {
        let program = try await startRenewing()
        defer { server.resume() }
        program.signal(SIGKILL)
        #expect(try await program.finish().status == 128 + SIGKILL)
        try await expectPass("refresh", "expect renewal scheduled")
        #expect(folder.names == ["s"])
    }

    @Test(arguments: [SIGINT, SIGTERM, SIGHUP])
    func `a signal during a renewal saves its answer first`(signal: Int32) async throws {
        let program = try await startRenewing()
        program.signal(signal)
        server.resume()
        #expect(try await program.finish().status == 128 + signal)
        #expect(try folder.read("s").contains("R2"))
    }

    @Test func `a signal during a logout lets it finish, and runs no further line`() async throws {
        let program = try await start()
        try await server.pause(at: "/revoke") { try program.send("logout") }
        program.signal(SIGTERM)
        server.resume()
        let outcome = try await program.finish("nonsense")
        #expect(outcome.status == 128 + SIGTERM)
        #expect(outcome.errors == "")
        #expect(server.revoked == ["A1", "R1"])
    }

    @Test func `a second signal leaves at once`() async throws {
        let program = try await startRenewing()
        defer { server.resume() }
        program.signal(SIGINT)
        program.signal(SIGTERM)
        #expect(try await program.finish().status > 128)
        #expect(try folder.read("s").contains("R1"))
    }

    @Test func `the prompt goes on while another program holds the lock`() async throws {
        let lock = try folder.lock(".s.renewal")
        try await Tmux.session { tmux in
            try await tmux.type(
                "cd \(folder.path); \(command.replacing("-q ", with: ""))\r"
            )
            try await tmux.wait(forLastLine: "signed in>", after: "Profile")
            try await tmux.type("refresh\rstate\r")
            try await tmux.wait(forLastLine: "signed in>", after: "inFlight")
            try lock.close()
            try await tmux.wait(forLastLine: "signed in>", after: "renewalSucceeded")
        }
        #expect(try folder.read("s").contains("R2"))
    }
}
