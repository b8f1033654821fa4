import Redux

/// One run of an app: its store, and the commands that act on it.
@MainActor
package final class Interpreter<App: ConsoleApp> {
    /// What a line leaves for the prompt or the script runner to do.
    enum Sequel {
        case nothing
        case ask(label: String, (Secret) -> App.Action)
        case wait(Duration)
        case quit
    }

    package let app: App
    package let host: Host
    let store: Store<App.State, App.Action>
    let journal: Journal<App>
    let grammar: Grammar<Instruction<App>>
    /// The step that `jump` is looking at. It is a copy, so the timeline may move on.
    var past: (number: Int, state: App.State)?

    init(settings: RunSettings<App.Settings>, grammar: Grammar<Instruction<App>>, host: Host) throws
    {
        self.host = host
        self.grammar = grammar
        app = try App(settings: settings.app, host: host)
        journal = try Journal(host: host, clock: app.clock, recordingPath: settings.recordingPath)
        let logger = Middleware<App.State, App.Action>.logger(describe: App.logLine) {
            host.printer.log("\("log: " + $0, .dim)")
        }
        store = Store(
            initialState: App.initialState, reducer: App.reducer,
            middleware: (settings.logs ? [logger] : []) + app.middleware + [journal.middleware],
            clock: app.clock)
        host.printer.isBuffered = app.clock.isVirtual
    }

    /// The state that commands read: the live one, or the one that `jump` chose.
    package var visibleState: App.State { past?.state ?? store.state }

    /// Whether the app's time is simulated, so that it can be skipped.
    var canSkipTime: Bool { store.clock === host.simulatedClock }

    func launch() {
        if let action = app.launchAction { store.dispatch(action) }
    }

    func execute(_ line: [UInt8]) throws -> Sequel {
        switch try grammar.parse(line) {
        case nil: break
        case .dispatch(let action): dispatch(action)
        case .perform(let body): try body(self)
        case .ask(let label, let action): return .ask(label: label, action)
        case .wait(let duration): return .wait(duration)
        case .quit: return .quit
        }
        return .nothing
    }

    /// Reports an error, and points a line that is like no command to what the state is waiting for.
    func report(_ error: any Error) {
        guard Failure(error).resemblesNoCommand, let hint = App.nextStep(in: store.state) else {
            return host.report(error)
        }
        host.report(Failure("unknown command; \(hint)"))
    }

    /// Dispatches a command's action even if it does not apply, so that the reducer is the one
    /// guard, and then says why it did nothing.
    package func dispatch(_ action: App.Action) {
        if ensurePresent() { dispatch(action, cause: .command) }
    }

    func dispatch(_ action: App.Action, cause: Journal<App>.Cause) {
        journal.cause = cause
        store.dispatch(action)
        // Middleware may have swallowed it.
        journal.cause = .effect
    }

    /// Whether commands may dispatch. If not, a notice says why.
    package func ensurePresent() -> Bool {
        guard let number = past?.number else { return true }
        host.printer.notice("you are looking at step \(number); `jump end` returns to the present")
        return false
    }

    func wait(_ duration: Duration) async {
        if canSkipTime {
            await store.clock.advance(by: duration)
        } else {
            // It throws only when Ctrl-C cancels it, which ends the wait.
            try? await store.clock.sleep(for: duration)
        }
    }

    /// Lets requests that are really on their way finish, such as the revocation of a logout.
    func finish() async {
        for id in App.dispensableEffects {
            store.run(.cancel(id))
        }
        await store.clock.settle()
        store.cancelEffects()
        await store.clock.settle()
    }
}
