import Files
import Foundation
import LineEditor
import TestSupport
import Testing

struct FileTests {
    let folder: Folder

    init() throws {
        folder = try Folder()
    }

    @Test func `a private file is replaced through its link, and leaves no draft`() async throws {
        try await folder.run(
            "echo old > real; echo stale > .real.draft; chmod 644 real; ln -s real link")
        try PrivateFile(path: folder.path + "/link").update { $0 + "new".utf8 }
        #expect(try folder.read("real") == "old\nnew")
        #expect(try folder.mode(of: "real") == 0o600)
        #expect(folder.names == ["link", "real"])
    }

    @Test func `a path means what it means to the kernel`() async throws {
        try await folder.run(
            "mkdir -p a/b; ln -s a/b link; echo mine > f; echo old > a/f; ln -s ../f a/b/up")
        for name in ["link/../f", "link/up"] {
            try PrivateFile(path: "\(folder.path)/\(name)").update { $0 + "+".utf8 }
        }
        #expect(try (folder.read("f"), folder.read("a/f")) == ("mine\n", "old\n++"))
    }

    @Test func `a lock keeps others out until it is dropped, and leaves no file`() throws {
        let file = PrivateFile(path: folder.path + "/f")
        var lock = try file.tryLock(for: "work")
        #expect(try lock != nil && file.tryLock(for: "work") == nil)
        lock = nil
        #expect(try file.tryLock(for: "work") != nil)
        #expect(folder.names.isEmpty)
    }

    @Test func `a program that keeps the lock is named as the cause`() throws {
        let lock = try folder.lock(".f.lock")
        let file = PrivateFile(path: folder.path + "/f")
        let error = #expect(throws: FileError.self) { try file.update(waitingUpTo: 0) { $0 } }
        try lock.close()
        #expect(error?.description.contains("another program has kept it locked") == true)
    }

    @Test(.enabled(if: geteuid() == 0)) func `root leaves a user's files to that user`()
        async throws
    {
        try await folder.run("mkdir home; echo old > f; chown 1000 home f")
        try PrivateFile(path: folder.path + "/f").update { $0 }
        try PrivateFile(stateFile: "app/history", environment: ["HOME": folder.path + "/home"])?
            .update { _ in [0x61] }
        #expect(try await folder.run("find f home ! -user 1000").output == "")
        #expect(try folder.read("home/.local/state/app/history") == "a")
    }

    @Test func `what is not a regular file is never replaced`() async throws {
        try await folder.run("mkfifo pipe")
        #expect(throws: FileError.self) {
            try PrivateFile(path: folder.path + "/pipe").update { $0 }
        }
        #expect(try await folder.run("test -p pipe").status == 0)
    }

    @Test(
        arguments: [
            (["XDG_STATE_HOME": "/s", "HOME": "/h"], "/s/loginflow/x"),
            (["XDG_STATE_HOME": "s", "HOME": "/h"], "/h/.local/state/loginflow/x"),
            (["HOME": ""], nil),
        ] as [([String: String], String?)])
    func `the state folder`(environment: [String: String], path: String?) {
        #expect(PrivateFile(stateFile: "loginflow/x", environment: environment)?.path == path)
    }

    @Test func `history keeps the latest thousand lines, without repeats`() throws {
        try folder.write((1...1000).map { "wait \($0)s\r\n" }.joined(), to: "history")
        let history = HistoryFile(PrivateFile(path: folder.path + "/history"))
        for line in ["login", "login", "email \u{1B}", "logout"] {
            try history.append(line)
        }
        #expect(try history.load() == (3...1000).map { "wait \($0)s" } + ["login", "logout"])
    }

    @Test(arguments: ["UTF-8", "UTF-16LE"])
    func `a history that an editor saved is read whole`(encoding: String) async throws {
        try folder.write("\u{FEFF}email zoë\r\n  \r\nlogin", to: "text")
        try await folder.run("iconv -f UTF-8 -t \(encoding) text > history")
        try HistoryFile(PrivateFile(path: folder.path + "/history")).append("logout")
        #expect(try folder.read("history") == "email zoë\nlogin\nlogout\n")
    }

    @Test func `a history with a bad line is reported and left as it is`() async throws {
        try await folder.run(#"printf 'login\nemail caf\351\n' | tee history > before"#)
        let history = HistoryFile(PrivateFile(path: folder.path + "/history"))
        let error = #expect(throws: FileError.self) { try history.append("logout") }
        #expect(error?.description.contains("history:2: the line is not valid UTF-8") == true)
        #expect(try await folder.run("cmp history before").status == 0)
    }

    @Test func `writers that share a history lose nothing`() async throws {
        let file = PrivateFile(path: folder.path + "/history")
        try await withThrowingDiscardingTaskGroup { group in
            for number in 0..<40 {
                group.addTask { try HistoryFile(file).append("jump \(number)") }
            }
        }
        #expect(try Set(HistoryFile(file).load()).count == 40)
    }
}
