import Foundation
import Synchronization
import TestSupport
import Testing

/// Several programs on one session file, against a server that accepts each refresh token once.
final class SharedSessionEndToEndTests {
    private final class Ledger: Sendable {
        let tokens = Mutex((issued: 0, live: Set<String>()))
    }

    let folder: Folder
    let server: StubServer

    /// While the file `pause` exists, the next renewal writes to the pipe `arrived`, and waits for a
    /// line on the pipe `go` before the server acts on it.
    init() async throws {
        let (folder, ledger) = try (Folder(), Ledger())
        self.folder = folder
        server = try StubServer { [path = folder.path] request, url in
            guard request.path == "/token" else {
                let endpoints =
                    #"{"sub":"1","token_endpoint":"\#(url)/token","userinfo_endpoint":"\#(url)/me","revocation_endpoint":"\#(url)/revoke"}"#
                return .answer(200, endpoints)
            }
            let spent = request.body.firstMatch(of: /&refresh_token=(\w+)/).map { String($0.1) }
            if spent != nil, unlink(path + "/pause") == 0 {
                FileHandle(forWritingAtPath: path + "/arrived")?.write(Data("\n".utf8))
                _ = FileHandle(forReadingAtPath: path + "/go")?.availableData
            }
            return ledger.tokens.withLock { tokens in
                if let spent, tokens.live.remove(spent) == nil {
                    return .answer(400, #"{"error":"invalid_grant"}"#)
                }
                tokens.issued += 1
                tokens.live.insert("R\(tokens.issued)")
                return .answer(
                    200,
                    #"{"access_token":"A\#(tokens.issued)","refresh_token":"R\#(tokens.issued)","expires_in":3600}"#
                )
            }
        }
        try await expectPass("mkfifo arrived go; as demo")
    }

    var revoked: [String] {
        server.requests.filter { $0.path == "/revoke" }.compactMap { request in
            request.body.firstMatch(of: /token=(R\d+)/).map { String($0.1) }
        }
    }

    /// `app LINE...` runs a program, and `as NAME` signs in afresh. `start` launches one that stays,
    /// `say LINE...` feeds it, `renew` leaves its renewal with the server, and `stop` ends it.
    func expectPass(_ commands: String, sourceLocation: SourceLocation = #_sourceLocation)
        async throws
    {
        let outcome = try await folder.run(
            #"""
            set -e
            program=(loginflow -q --session s --server \#(server.url))
            app() { printf '%s\n' "$@" | "${program[@]}"; }
            as() { printf 'email %s@x\npassword p\nlogin\n' "$1" | "${program[@]/#s/new}"; mv new s; }
            say() { printf '%s\n' "$@" >&"$input"; }
            start() { coproc { exec "${program[@]}"; }; pid=$! input=${COPROC[1]}; say 'help quit'; read -ru "${COPROC[0]}"; }
            renew() { touch pause; say refresh; read -r < arrived; }
            stop() { say "$@" quit; wait $pid; }
            \#(commands)
            """#)
        #expect(outcome.status == 0, "\(outcome.errors)", sourceLocation: sourceLocation)
    }

    @Test func `four programs that each renew ten times all stay signed in`() async throws {
        try await expectPass(
            """
            for _ in 1 2 3 4; do app $(yes refresh | head -10) 'expect renewal scheduled' & pids+=($!); done
            for pid in ${pids[@]}; do wait $pid; done
            app refresh 'expect requests.refresh 1' 'expect renewal scheduled'
            """)
        #expect(!folder.names.contains { $0.hasPrefix(".s.") })
    }

    @Test func `the second to renew takes the first one's tokens`() async throws {
        try await expectPass(
            "start; app refresh; stop refresh 'expect requests.refresh 0' refresh 'expect isLoggedIn true'"
        )
        #expect(try folder.read("s").contains("R3"))
    }

    @Test func `tokens that are due by the time they are taken are renewed at once`() async throws {
        try await expectPass(
            #"start; app refresh; sed -i -E 's/(At" : )[0-9.]+/\11/' s; stop refresh 'expect requests.refresh 1' 'expect renewal scheduled'"#
        )
        #expect(try folder.read("s").contains("R3"))
    }

    @Test(arguments: ["app logout", "as other", ": > s"])
    func `a session that has ended elsewhere signs out, and is left alone`(change: String)
        async throws
    {
        try await expectPass(
            "start; \(change); cp s before; stop refresh 'expect error sessionExpired' 'expect requests.refresh 0'; cmp s before"
        )
    }

    @Test func `a renewal does not undo a logout, and its tokens are revoked`() async throws {
        try await expectPass("start; renew; app logout; echo > go; stop 'expect status signedOut'")
        #expect(try !folder.read("s").contains("Token"))
        #expect(revoked == ["R1", "R2"])
    }

    @Test func `a logout revokes the tokens that another program renewed`() async throws {
        try await expectPass("start; app refresh; stop logout 'expect revocation done'")
        #expect(try !folder.read("s").contains("Token"))
        #expect(revoked.sorted() == ["R1", "R2"])
    }

    @Test func `a logout leaves another user's session alone`() async throws {
        try await expectPass(
            "start; as other; stop logout; app 'expect email other@x' 'expect isLoggedIn true'")
    }

    @Test func `a program that is killed holding the lock blocks nobody`() async throws {
        try await expectPass(
            "start; renew; kill -KILL $pid; app refresh 'expect renewal scheduled'; echo > go")
        #expect(!folder.names.contains { $0.hasPrefix(".s.") })
    }

    @Test(arguments: [("INT", 130), ("TERM", 143), ("HUP", 129)])
    func `a signal during a renewal saves its answer first`(signal: String, status: Int)
        async throws
    {
        try await expectPass(
            "start; renew; kill -\(signal) $pid; echo > go; wait $pid || test $? = \(status)")
        #expect(try folder.read("s").contains("R2"))
    }

    @Test func `a second signal leaves at once`() async throws {
        try await expectPass(
            "start; renew; kill -INT $pid; kill -TERM $pid; ! wait $pid; echo > go")
        #expect(try folder.read("s").contains("R1"))
    }

    @Test func `the prompt goes on while another program holds the lock`() async throws {
        try await Tmux.session { [folder, server] tmux in
            try await tmux.type(
                "cd \(folder.path); exec 9> .s.renewal; flock 9; loginflow --session s --server \(server.url)\r"
            )
            try await tmux.wait(forLastLine: "signed in>", after: "Profile")
            try await tmux.type("refresh\rstate\r")
            try await tmux.wait(forLastLine: "signed in>", after: "inFlight")
            try await folder.run("rm .s.renewal")
            try await tmux.wait(forLastLine: "signed in>", after: "renewalSucceeded")
        }
        #expect(try folder.read("s").contains("R2"))
    }
}
