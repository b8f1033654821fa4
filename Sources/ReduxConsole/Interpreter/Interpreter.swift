import Redux

/// One run of an app: its store, and the commands that act on it.
@MainActor
final class Interpreter {
    let app: AnyApp
    let host: Host
    let launch: Launch
    let journal: Journal
    let clock: EffectClock
    private(set) var grammar: Grammar
    /// The step that `jump` is looking at. It is kept here, so the timeline may move on.
    var past: (number: Int, state: Box)?
    /// Set by a line that was about the past, and so is no part of what happened.
    var didMeetPast = false
    /// Whether a script's next line waits for the answers that are on their way.
    var awaitsAnswers = true
    /// What has been typed, at the prompt.
    var transcript: Transcript?
    /// The names of the app's own options that the command line gave.
    let givenOptions: [String]
    private var brokenRule: String?
    private var store: (any AnyStore)?
    private var send: (Box) -> Void = { _ in }

    init(app: AnyApp, settings: RunSettings, host: Host) throws {
        (self.app, self.host, givenOptions) = (app, host, settings.appOptions.map(\.name))
        launch = try app.launch(host)
        clock = launch.clock
        journal = Journal(app: app, host: host, launch: launch, logs: settings.logs)
        grammar = try Grammar([])
        grammar = try Grammar(commands)
        if let path = settings.recordingPath {
            try journal.record(
                to: path, options: settings.appOptions.filter(\.isRecorded).map(\.name))
        }
        host.interpreter = self
        host.printer.isBuffered = clock.isVirtual
    }

    /// A run that is never started, to learn what the app has.
    convenience init(inspecting app: AnyApp, printer: Printer) throws {
        try self.init(
            app: app, settings: RunSettings(), host: Host(for: .inspection, printer: printer))
    }

    var state: Box { journal.state }

    /// The state that commands read: the live one, or the one that `jump` chose.
    var visibleState: Box { past?.state ?? state }

    /// Whether the app's time is simulated, so that it can be skipped.
    var canSkipTime: Bool { clock === host.simulatedClock }

    /// Whether any effect has been started. Until then, time makes no difference.
    var hasHadEffects: Bool { store?.effectChanges != 0 }

    /// Creates the store, whose middleware may dispatch at once.
    func start() {
        (store, send) = launch.makeStore(journal.logs ? journal.log : nil, journal.note)
        store?.reportEndlessLoops { [host] in
            host.report(ConsoleError.mistake("it dispatches without end"))
        }
    }

    /// What a line asks for; `nil` if it is blank or a comment.
    func parse(_ line: [UInt8]) throws(ConsoleError) -> Invocation? {
        let invocation = try grammar.parse(line)
        if let suspect = invocation?.secretWithComment { host.suspect = suspect }
        return invocation
    }

    /// Reports an error, and points a line that is like no command to what the state is waiting for.
    func report(_ error: any Error) {
        guard ConsoleError(error).resemblesNoCommand, let hint = app.hint(state) else {
            return host.report(error)
        }
        host.report(ConsoleError("unknown command; \(hint)"))
    }

    /// Reports a rule once each time that it breaks.
    func checkRules() {
        guard let find = app.brokenRule else { return }
        let earlier = exchange(&brokenRule, with: find(state))
        guard let brokenRule, brokenRule != earlier else { return }
        host.report(ConsoleError("a rule is broken: \(brokenRule)", status: .checkFailed))
    }

    func dispatch(_ action: Box) throws {
        try dispatch(app.table.find(action))
    }

    /// Dispatches a command's action even if it does not apply, so that the reducer is the one
    /// guard, and then says why it did nothing.
    func dispatch(_ spelling: Spelling) throws {
        guard ensurePresent() else { return }
        let row = spelling.row
        guard let action = row.action(spelling.texts) else { throw row.parameters.invalidity }
        if let refusal = row.refusal {
            return try dispatch(
                Journal.Cause(
                    action: action, spelling: spelling, refusal: refusal(state, spelling.texts)))
        }
        let (old, effectChanges) = (state, store?.effectChanges)
        dispatch(Journal.Cause(action: action, spelling: spelling))
        if app.engine.areSameState(old, state), store?.effectChanges == effectChanges {
            host.printer.notice("nothing changed")
        }
    }

    func dispatch(_ cause: Journal.Cause) {
        journal.cause = cause
        send(cause.action)
        // Middleware may have swallowed it.
        journal.cause = nil
    }

    /// The line that Ctrl-C stands for, if it applies just now.
    var interruption: String? {
        guard let spelling = app.interruption.flatMap({ try? app.table.find($0) }),
            (try? spelling.row.refusal?(state, spelling.texts)) == nil
        else { return nil }
        return spelling.line
    }

    /// Whether commands may dispatch. If not, a notice says why.
    func ensurePresent() -> Bool {
        guard let number = past?.number else { return true }
        didMeetPast = true
        host.printer.notice("you are looking at step \(number); `jump end` returns to the present")
        return false
    }

    func wait(_ duration: Duration) async {
        if canSkipTime {
            await clock.advance(by: duration)
        } else {
            // It throws only when Ctrl-C cancels it, which ends the wait.
            try? await clock.sleep(for: duration)
        }
    }

    /// Lets requests that are really on their way finish, such as the revocation of a logout.
    func finish() async {
        for id in launch.dispensableEffects {
            store?.cancel(id)
        }
        await clock.settle()
        store?.cancelEffects()
        await clock.settle()
    }
}
