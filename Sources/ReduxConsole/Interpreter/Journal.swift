import Redux

/// Takes note of each step: prints it, records it, and keeps it for the timeline and for undo.
@MainActor
final class Journal {
    /// The command that is being dispatched.
    struct Cause {
        let action: Box
        let spelling: Spelling
        var refusal: String?
        /// An undo or a redo, which is no new edit.
        var isRestoration = false
    }

    struct Step {
        let time: Duration
        /// `nil` for the start.
        let row: AnyRow?
        /// As the app has redacted it.
        let state: Box

        var action: String { row?.name ?? "(start)" }
    }

    let logs: Bool
    let statePrinter: StatePrinter
    /// The store's.
    private(set) var state: Box
    /// The latest steps, and the one that the oldest of them started from.
    private(set) var timeline: Ring<Step>
    var undoHistory: UndoHistory
    var cause: Cause?

    private let app: AnyApp
    private let shownFields: [AnyField]
    private let host: Host
    private let clock: EffectClock
    private let launchTime: Duration
    private var recorder: Recorder?
    private var lastLogged: Box?

    init(app: AnyApp, host: Host, launch: Launch, logs: Bool) {
        (self.app, self.host, self.logs) = (app, host, logs)
        (state, clock, launchTime) = (launch.initialState, launch.clock, launch.clock.now)
        shownFields = app.fields.filter(\.showsChanges)
        statePrinter = StatePrinter(printer: host.printer, columns: app.fields.map(\.column))
        undoHistory = UndoHistory(initialState: state)
        let start = Step(time: .zero, row: nil, state: state)
        timeline = Ring(capacity: 10_001, sizeLimit: 4 << 20, filler: start)
        timeline.append(start, size: 0)
    }

    var keptSteps: Slice<Ring<Step>> {
        timeline.dropFirst(timeline.startIndex > 0 ? 1 : 0).suffix(10_000)
    }

    func record(to path: String, options: [String]) throws {
        recorder = try Recorder(
            path: path, app: app.name, options: options, columns: statePrinter.columns,
            values: values(of: state))
    }

    func values(of state: Box) -> [String?] {
        app.fields.map { $0.value(in: state) }
    }

    /// Logs an action as it is sent. If middleware replaces it, its step logs by what.
    func log(_ action: Box) {
        lastLogged = action
        if let spelling = try? app.table.find(action), (try? spelling.check()) != nil {
            host.printer.log("\("log: " + spelling.logLine, .dim)")
        }
    }

    func note(_ action: Box, leadingTo new: Box) {
        let old = exchange(&state, with: new)
        if logs, lastLogged.map({ app.engine.areSameAction($0, action) }) != true { log(action) }
        do {
            if let cause = cause.take(), cause.action === action {
                try note(cause, isCommand: true, from: old, to: new)
            } else {
                try note(
                    Cause(action: action, spelling: app.table.find(action)), isCommand: false,
                    from: old, to: new)
            }
        } catch {
            // A recording with a gap in it would not replay.
            recorder = nil
            host.report(error)
        }
    }

    private func note(_ cause: Cause, isCommand: Bool, from old: Box, to new: Box) throws {
        let (row, size) = (cause.spelling.row, cause.spelling.size)
        let (number, time) = (timeline.endIndex, clock.now - launchTime)
        timeline.append(Step(time: time, row: row, state: app.engine.redacted(new)), size: size)
        if !cause.isRestoration {
            if isCommand, row.undo != nil, cause.refusal == nil {
                undoHistory.recordEdit(of: old, by: row, size: size)
            } else if !undoHistory.isEmpty, !app.engine.areSameState(old, new) {
                undoHistory.end(by: row.name)
            }
        }
        let printer = host.printer
        if !printer.isQuiet, printer.isJSON {
            statePrinter.printStep(number, action: row.name, values: values(of: new))
        } else if !printer.isQuiet {
            statePrinter.printChanges(action: row.name, of: shownFields, from: old, to: new)
            printer.show(app.engine.announcement(cause.action, old, new, printer.theme))
        }
        if let refusal = cause.refusal { printer.notice(refusal) }
        try recorder?.record(
            step: number, time: time, action: cause.spelling, values: values(of: new))
    }
}
