import Foundation

/// A console program that stays, and is fed its script a line at a time.
package final class RunningProgram: Sendable {
    package struct Stall: Error {}

    private let process: ChildProcess
    private let input: FileHandle

    /// Starts `command` in `folder`, and returns once the program has launched its app.
    package init(_ command: String, in folder: Folder) async throws {
        let streams = try Folder()
        let pipe = streams.path + "/in"
        guard mkfifo(pipe, 0o600) == 0 else { throw POSIXError(.EIO) }
        try streams.write("", to: "out")
        // Opened for reading too, the pipe does not wait for the program.
        input = FileHandle(fileDescriptor: open(pipe, O_RDWR | O_CLOEXEC), closeOnDealloc: true)
        process = try ChildProcess("exec \(command)", in: folder, streams: streams)
        try await run()
    }

    /// Sends lines, and does not wait for them.
    package func send(_ lines: String...) throws {
        try send(lines)
    }

    /// Sends lines, and returns once the program has run them.
    package func run(_ lines: String...) async throws {
        let marker = "Leave"
        let earlier = try process.streams.read("out").ranges(of: marker).count
        try send(lines + ["help quit"])
        try await wait(for: marker, times: earlier + 1)
    }

    /// Returns once the program has printed `text`.
    package func wait(for text: String, times: Int = 1) async throws {
        for _ in 0..<10_000 {
            if try process.streams.read("out").ranges(of: text).count >= times { return }
            try await Task.sleep(for: .milliseconds(10))
        }
        throw Stall()
    }

    package func signal(_ number: Int32) {
        kill(process.id, number)
    }

    /// Sends the script's last lines, and waits for the program to end.
    package func finish(_ lines: String...) async throws -> Outcome {
        try send(lines + ["quit"])
        return try await process.outcome()
    }

    private func send(_ lines: [String]) throws {
        try input.write(contentsOf: Data(lines.map { $0 + "\n" }.joined().utf8))
    }
}
