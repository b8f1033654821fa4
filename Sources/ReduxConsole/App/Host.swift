import Redux
import ReduxSupport
import ReduxTesting

/// The part of a run that does not depend on the app's types: its output, its time and its stubs.
@MainActor
final class Host {
    enum Purpose {
        case prompt, script, exploration
        /// Only to learn what the app has.
        case inspection
    }

    let purpose: Purpose
    let printer: Printer
    /// Virtual in a script. At the prompt, real time plus what `wait` has skipped.
    let simulatedClock: EffectClock
    weak var interpreter: Interpreter?
    var stubs: [FakeEndpoint] = []
    /// The last secret that followed its command, and holds what looks like a comment.
    var suspect: (name: String, secret: Secret)?

    /// Where the run is, for messages. There is no name at the prompt, or before the first line.
    var scriptName: String?
    var lineNumber = 0
    /// The highest status of the errors so far.
    private(set) var status: ExitStatus = .success
    /// The first of them, for a report.
    private(set) var errors: [String] = []

    init(for purpose: Purpose, printer: Printer, clock: EffectClock) {
        (self.purpose, self.printer, simulatedClock) = (purpose, printer, clock)
    }

    convenience init(for purpose: Purpose, printer: Printer) {
        let realClock = EffectClock.real()
        let clock = purpose == .prompt ? realClock : .virtual(startingAt: realClock.now)
        clock.busyEffects.executor?.runsOnDemand = true
        self.init(for: purpose, printer: printer, clock: clock)
    }

    /// Whether simulated time must pass to bring an answer that the app is waiting for.
    var isAnswerOnItsWay: Bool {
        for stub in stubs where stub.isAnswerOnItsWay { return true }
        return false
    }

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
