import Files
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
    /// The virtual clock that the console offers. At the prompt, a ``Pacer`` moves it with real time.
    let skippableClock: EffectClock
    /// The store's clock, which is the skippable one unless the app replaces it.
    var clock: EffectClock
    var fakes: [FakeEndpoint] = []
    /// Whatever an included app offers to the app around it.
    var services: [AnyObject] = []
    /// The last secret that followed its command, and holds what looks like a comment.
    var secretWithComment: (command: String, secret: Secret)?
    /// The secrets that open nothing real, so that `save` may write them out.
    var publishedSecrets: [Secret] = []
    /// Texts that looked like a password in the wrong place, and have proved to be none.
    var allowedTexts: Set<String> = []

    /// The scripts that are running, each with its current line. The later ones were sourced.
    var scripts: [(file: File, lineNumber: Int)] = []
    /// The highest status of the errors so far.
    private(set) var status: ExitStatus = .success
    /// The first hundred errors, for a report.
    private(set) var errors: [String] = []
    private(set) var errorCount = 0

    init(for purpose: Purpose, printer: Printer, clock: EffectClock) {
        self.purpose = purpose
        self.printer = printer
        self.clock = clock
        skippableClock = clock
    }

    convenience init(for purpose: Purpose, printer: Printer) {
        let now = Duration.milliseconds(EffectClock.real().now.wholeMilliseconds)
        let clock = EffectClock.virtual(startingAt: now)
        clock.mayBecomeReal = purpose == .prompt
        clock.busyEffects.executor?.runsOnDemand = purpose != .prompt
        self.init(for: purpose, printer: printer, clock: clock)
    }

    /// Whether the app's time is simulated, so that it can be skipped.
    var canSkipTime: Bool { clock === skippableClock }

    func report(_ error: any Error) {
        let failure = ConsoleError(error)
        status = max(status, failure.status)
        errorCount += 1
        if errors.count < 100 {
            errors.append((location.map { $0 + ": " } ?? "") + failure.description)
        }
        printer.error(failure.description, at: location)
    }

    func warn(_ message: String) {
        printer.warning(message, at: location)
    }

    private var location: String? { scripts.last.map { "\($0.name):\($1)" } }
}
