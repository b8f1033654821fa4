import Redux

/// Takes note of each step: prints it, records it, and keeps it for the timeline and for undo.
@MainActor
final class Journal<App: ConsoleApp> {
    enum Cause {
        case command, effect
        /// An undo or a redo, which is no new edit.
        case restoration
    }

    struct Entry {
        let time: Duration
        let action: String
        /// With its secrets masked.
        private(set) var state: App.State

        @MainActor
        init(time: Duration, action: String, state: consuming App.State) {
            self.time = time
            self.action = action
            self.state = state
            App.maskSecrets(in: &self.state)
        }
    }

    let fields: [Field<App.State>] = App.fields
    let statePrinter: StatePrinter
    /// The latest steps, and the one that the oldest of them started from.
    private(set) var timeline: Ring<Entry>
    var undoHistory = UndoHistory(initialState: App.initialState)
    /// What caused the next step.
    var cause: Cause = .effect

    private let changeLine: ChangeLine<App.State>
    private let host: Host
    private let clock: EffectClock
    private let launchTime: Duration
    private var recorder: Recorder?

    init(host: Host, clock: EffectClock, recordingPath: String?) throws {
        self.host = host
        self.clock = clock
        launchTime = clock.now
        let values = fields.map { $0.value(App.initialState) }
        statePrinter = StatePrinter(printer: host.printer, columns: fields.map(\.column))
        changeLine = ChangeLine(fields: fields)
        let start = Entry(time: .zero, action: "(start)", state: App.initialState)
        timeline = Ring(capacity: 10_001, sizeLimit: 4 << 20, filler: start)
        timeline.append(start, size: 0)
        recorder = try recordingPath.map {
            try Recorder(
                path: $0, app: App.name, columns: statePrinter.columns, values: values)
        }
    }

    /// Goes last in the chain, so that it sees just what the reducer does.
    var middleware: Middleware<App.State, App.Action> {
        .after { [self] action, old, new in
            note(action, from: old, to: new)
            return .none
        }
    }

    var keptSteps: Slice<Ring<Entry>> {
        timeline.dropFirst(timeline.startIndex > 0 ? 1 : 0).suffix(10_000)
    }

    func values(of state: App.State) -> [String?] {
        fields.map { $0.value(state) }
    }

    private func note(_ action: App.Action, from old: App.State, to new: App.State) {
        let (number, time, name) = (timeline.endIndex, clock.now - launchTime, action.name)
        timeline.append(Entry(time: time, action: name, state: new), size: App.size(of: new))
        defer { cause = .effect }
        if cause != .restoration {
            if App.isEdit(action, in: old) {
                undoHistory.recordEdit(of: old, size: App.size(of: old))
            } else if !undoHistory.isEmpty, old != new {
                undoHistory.end(by: name)
            }
        }
        if !statePrinter.printer.isQuiet { print(step: number, action, from: old, to: new) }
        do {
            try recorder?.record(step: number, time: time, action: action, values: values(of: new))
        } catch {
            // A recording with a gap in it would not replay.
            recorder = nil
            host.report(error)
        }
    }

    private func print(
        step number: Int, _ action: App.Action, from old: App.State, to new: App.State
    ) {
        let (printer, name) = (statePrinter.printer, action.name)
        if printer.isJSON {
            statePrinter.printStep(number, action: name, values: values(of: new))
        } else {
            changeLine.print(action: name, from: old, to: new, on: printer)
            printer.show(App.announcement(of: action, from: old, to: new, theme: printer.theme))
        }
        if cause == .command, let refusal = App.refusal(of: action, in: old) {
            printer.notice(refusal)
        }
    }
}
