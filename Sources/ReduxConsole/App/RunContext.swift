import Redux
import ReduxSupport

/// The part of a run that does not depend on the app's types: its output and errors, its time and
/// its fakes.
@MainActor
final class RunContext {
    enum Purpose {
        case prompt, script, exploration
        /// The app is launched only to learn what it has.
        case inspection
    }

    let purpose: Purpose
    let printer: Printer
    /// It is virtual in a script. At the prompt it is real time, plus what `wait` has skipped.
    let skippableClock: EffectClock
    /// The store's clock, which is the simulated one unless the app replaces it.
    var clock: EffectClock
    var fakes: [FakeEndpoint] = []
    /// Whatever an included app offers to the app around it.
    var services: [AnyObject] = []
    /// The last secret that followed its command, and holds what looks like a comment.
    var secretWithComment: (command: String, secret: Secret)?

    /// The script's name, for messages. There is none at the prompt, or before the first line.
    var scriptName: String?
    var lineNumber = 0
    /// The highest status of the errors so far.
    private(set) var status: ExitStatus = .success
    /// The first hundred errors, for a report.
    private(set) var errors: [String] = []

    init(for purpose: Purpose, printer: Printer, clock: EffectClock) {
        self.purpose = purpose
        self.printer = printer
        self.clock = clock
        skippableClock = clock
    }

    convenience init(for purpose: Purpose, printer: Printer) {
        let realClock = EffectClock.real()
        let clock = purpose == .prompt ? realClock : .virtual(startingAt: realClock.now)
        clock.busyEffects.executor?.runsOnDemand = true
        self.init(for: purpose, printer: printer, clock: clock)
    }

    /// Whether the app's time is simulated, so that it can be skipped.
    var canSkipTime: Bool { clock === skippableClock }

    func report(_ error: any Error) {
        let failure = ConsoleError(error)
        status = max(status, failure.status)
        if errors.count < 100 {
            errors.append((location.map { $0 + ": " } ?? "") + failure.description)
        }
        printer.error(failure.description, at: location)
    }

    func warn(_ message: String) {
        printer.warning(message, at: location)
    }

    private var location: String? { scriptName.map { "\($0):\(lineNumber)" } }
}
