import Redux

/// Takes note of each step: prints it, records it, and keeps it for the timeline and for undo.
@MainActor
final class Journal<State: Equatable, Action: Equatable & Sendable> {
    /// The command that is being dispatched.
    final class Cause {
        let row: Row<State, Action>
        let texts: Texts
        let action: Action
        let refusal: String?
        /// An undo or a redo, which is no new edit.
        var isRestoration: Bool = false

        init(_ row: Row<State, Action>, _ texts: Texts, _ action: Action, refusal: String?) {
            (self.row, self.texts, self.action, self.refusal) = (row, texts, action, refusal)
        }
    }

    final class Step {
        let time: Duration
        let action: String
        /// As the app has redacted it.
        var state: State

        init(time: Duration, action: String, state: State) {
            (self.time, self.action, self.state) = (time, action, state)
        }
    }

    let table: Table<State, Action>
    let statePrinter: StatePrinter
    let undoHistory: UndoHistory<State, Action>
    /// The latest steps, and the one that the oldest of them started from.
    private(set) var timeline: Ring<Step>
    var cause: Cause?
    var logs: Bool = false

    private let app: ConsoleApp<State, Action>
    private let shownFields: [Field<State>]
    private let host: Host
    private let clock: EffectClock
    private let launchTime: Duration
    private var recorder: Recorder?
    private var lastLogged: Action?

    init(app: ConsoleApp<State, Action>, table: Table<State, Action>, run: Run<State, Action>) {
        (self.app, self.table, host, clock, launchTime) = (
            app, table, run.host, run.clock, run.clock.now
        )
        shownFields = app.fields.filter { !$0.isQuiet }
        statePrinter = StatePrinter(printer: host.printer, columns: app.fields.map(\.column))
        undoHistory = UndoHistory(initialState: run.initialState)
        let start = Step(time: .zero, action: "(start)", state: run.initialState)
        timeline = Ring(capacity: 10_001, sizeLimit: 4 << 20, filler: start)
        timeline.append(start, size: 0)
    }

    /// Goes first in the chain, to log what is sent. If that is replaced, the step logs by what.
    var logger: [Middleware<State, Action>] {
        let logger = Middleware<State, Action>.before { [self] action, _ in
            if let (row, texts) = try? table.find(action) { log(row.spelling(texts)) }
            lastLogged = action
            return .none
        }
        return logs ? [logger] : []
    }

    var keptSteps: Slice<Ring<Step>> {
        timeline.dropFirst(timeline.startIndex > 0 ? 1 : 0).suffix(10_000)
    }

    func record(to path: String, options: [String]) throws {
        recorder = try Recorder(
            path: path, app: app.name, options: options, columns: statePrinter.columns,
            values: values(of: timeline[0].state))
    }

    func values(of state: State) -> [String?] {
        app.fields.map { $0.value(in: state) }
    }

    func note(_ action: Action, from old: State, to new: State) {
        // Middleware may have replaced the command's action.
        let cause = self.cause.take().flatMap { $0.action == action ? $0 : nil }
        let spelling = cause.map { $0.row.spelling($0.texts) } ?? spelling(of: action)
        let (number, size) = (timeline.endIndex, spelling.size)
        let step = Step(time: clock.now - launchTime, action: spelling.name, state: new)
        app.redact(&step.state)
        timeline.append(step, size: size)
        if cause?.isRestoration != true {
            if let cause, cause.row.undo != nil, cause.refusal == nil {
                undoHistory.recordEdit(of: old, by: cause.row, size: size)
            } else if !undoHistory.isEmpty, old != new {
                undoHistory.end(by: spelling.name)
            }
        }
        if logs, action != lastLogged { log(spelling) }
        if !host.printer.isQuiet { print(step: number, spelling.name, action, from: old, to: new) }
        if let refusal = cause?.refusal { host.printer.notice(refusal) }
        do {
            try recorder?.record(
                step: number, time: step.time, action: spelling, values: values(of: new))
        } catch {
            // A recording with a gap in it would not replay.
            recorder = nil
            host.report(error)
        }
    }

    private func spelling(of action: Action) -> Spelling {
        do {
            let (row, texts) = try table.find(action)
            return row.spelling(texts)
        } catch {
            recorder = nil
            host.report(error)
            return Spelling(name: "(unknown)", parameters: [], texts: [])
        }
    }

    private func log(_ action: Spelling) {
        host.printer.log("\("log: " + action.logLine, .dim)")
    }

    private func print(
        step number: Int, _ name: String, _ action: Action, from old: State, to new: State
    ) {
        let printer = host.printer
        if printer.isJSON {
            return statePrinter.printStep(number, action: name, values: values(of: new))
        }
        var changes: [(name: String, value: String)] = []
        for field in shownFields where field.differs(old, new) {
            changes.append((field.name, field.value(in: new) ?? ""))
        }
        statePrinter.printChanges(action: name, changes)
        printer.show(app.announcement(action, old, new, printer.theme))
    }
}
