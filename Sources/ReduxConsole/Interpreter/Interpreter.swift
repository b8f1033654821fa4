import Redux

/// One run of an app: its store, and the commands that act on it.
@MainActor
final class Interpreter<State: Equatable, Action: Equatable & Sendable> {
    let app: ConsoleApp<State, Action>
    let host: Host
    let launch: Launch<State, Action>
    let journal: Journal<State, Action>
    let clock: EffectClock
    private(set) var grammar: Grammar
    /// The step that `jump` is looking at. It is kept here, so the timeline may move on.
    var past: (number: Int, state: State)?
    /// Set by a line that was about the past, and so is no part of what happened.
    var didMeetPast: Bool = false
    /// Whether a script's next line waits for the answers that are on their way.
    var awaitsAnswers: Bool = true
    /// What has been typed, at the prompt.
    var transcript: Transcript?
    /// The names of the app's own options that the command line gave.
    let givenOptions: [String]
    private var store: Store<State, Action>?

    init(app: ConsoleApp<State, Action>, settings: RunSettings, host: Host) throws {
        (self.app, self.host) = (app, host)
        givenOptions = settings.appOptions.map(\.name)
        let table = try Table(app.actions)
        launch = try app.start(on: host)
        clock = launch.run.clock
        journal = Journal(app: app, table: table, run: launch.run)
        journal.logs = settings.logs
        grammar = try Grammar([])
        grammar = try Grammar(commands)
        try settings.recordingPath.map {
            try journal.record(
                to: $0, options: settings.appOptions.filter(\.isRecorded).map(\.name))
        }
        launch.run.interpreter = self
        host.printer.isBuffered = clock.isVirtual
    }

    /// A run that is never started, to learn what the app has.
    convenience init(inspecting app: ConsoleApp<State, Action>, printer: Printer) throws {
        try self.init(
            app: app, settings: RunSettings(), host: Host(for: .inspection, printer: printer))
    }

    var state: State { store?.state ?? launch.run.initialState }

    /// The state that commands read: the live one, or the one that `jump` chose.
    var visibleState: State { past?.state ?? state }

    /// Whether the app's time is simulated, so that it can be skipped.
    var canSkipTime: Bool { clock === host.simulatedClock }

    /// Whether any effect has been started. Until then, time makes no difference.
    var hasHadEffects: Bool { store?.effectChanges != 0 }

    /// Creates the store, whose middleware may dispatch at once.
    func start() {
        let feature = Feature(
            reducer: launch.feature.reducer, middleware: journal.logger + launch.feature.middleware)
        store = app.makeStore.make(launch.run.initialState, feature, clock, journal.note)
        store?.onEndlessLoop = { [host] _ in
            host.report(Failure.mistake("it dispatches without end"))
        }
    }

    /// What a line asks for; `nil` if it is blank or a comment.
    func parse(_ line: [UInt8]) throws(Failure) -> Invocation? {
        let invocation = try grammar.parse(line)
        if let suspect = invocation?.secretWithComment { host.suspect = suspect }
        return invocation
    }

    /// Reports an error, and points a line that is like no command to what the state is waiting for.
    func report(_ error: any Error) {
        guard Failure(error).resemblesNoCommand, let hint = app.hint(state) else {
            return host.report(error)
        }
        host.report(Failure("unknown command; \(hint)"))
    }

    func dispatch(_ action: Action) throws {
        let (row, texts) = try journal.table.find(action)
        try dispatch(row, texts)
    }

    /// Dispatches a command's action even if it does not apply, so that the reducer is the one
    /// guard, and then says why it did nothing.
    func dispatch(_ row: Row<State, Action>, _ texts: Texts) throws {
        guard ensurePresent(), let store else { return }
        guard let action = row.action(texts) else { throw row.parameters.invalidity }
        if let refusal = row.refusal {
            return try dispatch(
                action, cause: .init(row, texts, action, refusal: refusal(store.state, texts)))
        }
        let (old, effectChanges) = (store.state, store.effectChanges)
        dispatch(action, cause: .init(row, texts, action, refusal: nil))
        if store.state == old, store.effectChanges == effectChanges {
            host.printer.notice("nothing changed")
        }
    }

    func dispatch(_ action: Action, cause: Journal<State, Action>.Cause?) {
        guard let store else { return }
        journal.cause = cause
        app.makeStore.dispatch(action, store)
        // Middleware may have swallowed it.
        journal.cause = nil
    }

    /// The line that Ctrl-C stands for, if it applies just now.
    var interruption: String? {
        guard let (row, texts) = app.interruption.flatMap({ try? journal.table.find($0) }),
            (try? row.refusal?(state, texts)) == nil
        else { return nil }
        return row.command.map { Command.line($0.word, texts) }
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
        for id in launch.run.dispensableEffects {
            store?.run(.cancel(id))
        }
        await clock.settle()
        store?.cancelEffects()
        await clock.settle()
    }
}
