import Files
import Redux

/// What the console offers to one run of an app.
@MainActor
package final class Host {
    /// Whether a person is at the prompt.
    package let isInteractive: Bool
    /// Virtual in a script. At the prompt, real time plus what `wait` has skipped.
    package let simulatedClock: EffectClock
    package let printer: Printer

    /// Where the run is, for messages. There is no name at the prompt, or before the first line.
    var scriptName: String?
    var lineNumber: Int = 0
    /// The highest status of the errors so far.
    private(set) var status: ExitStatus = .success

    init(isInteractive: Bool, printer: Printer) {
        self.isInteractive = isInteractive
        self.printer = printer
        let realClock = EffectClock.real()
        simulatedClock = isInteractive ? realClock : .virtual(startingAt: realClock.now)
        simulatedClock.turns.isEager = true
    }

    /// Reports an error. A script stops after the current line; the prompt goes on.
    package func report(_ error: any Error) {
        let failure = Failure(error)
        status = max(status, failure.status)
        printer.error(failure.message, at: location)
    }

    /// Tells of something that went wrong, but need not stop the run.
    package func warn(_ message: String) {
        printer.warning(message, at: location)
    }

    /// The first line of a file.
    package func secret(inFile path: String) throws -> Secret {
        let secret = try Secret(LineReader.firstLine(ofFile: path))
        if secret.isEmpty { warn("the first line of \(path) is empty") }
        return secret
    }

    private var location: String? { scriptName.map { "\($0):\(lineNumber)" } }
}
