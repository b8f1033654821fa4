import Foundation

/// What a command did.
package struct Outcome: Equatable, Sendable {
    package let status: Int32
    package let output: String
    package let errors: String

    package var lines: [String] { output.split(separator: "\n").map(String.init) }

    /// The lines of stderr that are not warnings.
    package var complaints: [String] {
        errors.split(separator: "\n").map(String.init).filter { !$0.contains(": warning: ") }
    }
}

extension Folder {
    /// Runs a bash command here, with the programs under test on the PATH and this as its home.
    ///
    /// The command must work on a Mac too, which has bash 3.2 and BSD's tools.
    @discardableResult
    package func run(_ command: String, input: String = "") async throws -> Outcome {
        let streams = try Folder()
        try streams.write(input, to: "in")
        return try await ChildProcess(command, in: self, streams: streams).outcome()
    }
}

/// Runs a bash command in a folder of its own.
package func run(_ command: String, input: String = "") async throws -> Outcome {
    try await Folder().run(command, input: input)
}

/// A bash command that has been started. Foundation's `Process` is not used because it waits for a
/// program's descendants too, and so for ever for a tmux server.
struct ChildProcess: Sendable {
    let id: pid_t
    /// Holds the files `in`, `out` and `err`.
    let streams: Folder
    /// It is kept so that the folder outlives the command.
    private let folder: Folder

    init(_ command: String, in folder: Folder, streams: Folder) throws {
        let script = """
            exec <'\(streams.path)/in' >'\(streams.path)/out' 2>'\(streams.path)/err'
            # Sockets that other tests have open must not be kept alive from here.
            for fd in /dev/fd/*; do fd=${fd##*/}; ((fd > 2)) && eval "exec $fd>&-"; done
            cd '\(folder.path)' || exit
            \(command)
            """
        let environment = [
            "PATH=\(Project.programs):\(ProcessInfo.processInfo.environment["PATH"] ?? "")",
            "HOME=\(folder.path)", "LANG=C.UTF-8", "SWIFT_BACKTRACE=enable=no",
            "BASH_SILENCE_DEPRECATION_WARNING=1",
        ]
        id = try Self.spawn(["/usr/bin/env", "bash", "-c", script], environment: environment)
        self.streams = streams
        self.folder = folder
    }

    /// Waits for the command to end.
    func outcome() async throws -> Outcome {
        let status = await withCheckedContinuation { [id] continuation in
            Thread.detachNewThread {
                var status: Int32 = 0
                while waitpid(id, &status, 0) < 0, errno == EINTR {}
                let signal = status & 0x7F
                continuation.resume(returning: signal == 0 ? status >> 8 : 128 + signal)
            }
        }
        return try Outcome(status: status, output: streams.read("out"), errors: streams.read("err"))
    }

    private static func spawn(_ arguments: [String], environment: [String]) throws -> pid_t {
        let argv = arguments.map { strdup($0) } + [nil]
        let envp = environment.map { strdup($0) } + [nil]
        defer { for pointer in argv + envp { free(pointer) } }
        #if canImport(Darwin)
            var attributes: posix_spawnattr_t?
        #else
            var attributes = posix_spawnattr_t()
        #endif
        // Worker threads block every signal, which a child would inherit.
        var noSignals = sigset_t()
        posix_spawnattr_init(&attributes)
        posix_spawnattr_setsigmask(&attributes, &noSignals)
        posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK))
        var child = pid_t()
        guard posix_spawn(&child, arguments[0], nil, &attributes, argv, envp) == 0 else {
            throw POSIXError(.ENOEXEC)
        }
        return child
    }
}
