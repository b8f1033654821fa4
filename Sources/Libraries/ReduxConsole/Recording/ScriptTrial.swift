import Foundation

/// What came of running a script in a fresh process of this program.
///
/// A process is used because a second app in this one could share variables with the live app.
struct ScriptTrial {
    /// Every step, as JSON with its secrets masked.
    let steps: Data
    /// The error that stopped the script, without its place, and the number of its line.
    let failure: (message: String, lineNumber: Int?)?

    @MainActor
    init(of script: SavedScript, arguments: [String]) async throws {
        let process = Process()
        let input = Pipe()
        let output = Pipe()
        let errors = Pipe()
        process.executableURL = Bundle.main.executableURL
        process.arguments = arguments + ["--json"]
        process.environment = ProcessInfo.processInfo.environment.merging(
            script.variables.map { ($0.name, $0.secret.reveal()) }
        ) { $1 }
        process.standardInput = input
        process.standardOutput = output
        process.standardError = errors
        try Task.checkCancellation()
        try process.run()

        let bytes = Data(script.bytes)
        let (printed, complaints, status) = await withTaskCancellationHandler {
            // A script that fails early leaves the rest unread, which is no error here.
            async let _ = onThread {
                try? input.fileHandleForWriting.write(contentsOf: bytes)
                try? input.fileHandleForWriting.close()
            }
            async let printed = onThread { output.fileHandleForReading.readDataToEndOfFile() }
            async let complaints = onThread { errors.fileHandleForReading.readDataToEndOfFile() }
            async let status = onThread {
                process.waitUntilExit()
                return process.terminationStatus
            }
            return await (printed, complaints, status)
        } onCancel: {
            kill(process.processIdentifier, SIGKILL)
        }
        try Task.checkCancellation()

        steps = printed
        let lines = String(decoding: complaints, as: UTF8.self).split(separator: "\n")
        let error = lines.first { !$0.contains(": warning: ") } ?? "it exits with \(status)"
        let parts = error.wholeMatch(of: /stdin:(\d+): (.*)/)
        failure = status == 0 ? nil : (String(parts?.2 ?? error), parts.flatMap { Int($0.1) })
    }

    func hasSameOutcome(as other: ScriptTrial) -> Bool {
        steps == other.steps && failure?.message == other.failure?.message
    }
}

/// Runs blocking work on a thread of its own, so that no pipe can fill while another is read.
private func onThread<Value: Sendable>(_ work: @escaping @Sendable () -> Value) async -> Value {
    await withCheckedContinuation { continuation in
        Thread.detachNewThread { continuation.resume(returning: work()) }
    }
}
