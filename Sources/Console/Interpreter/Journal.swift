import Redux

/// Takes note of each step: prints it, records it, and keeps it for the timeline and for undo.
@MainActor
final class Journal<App: ConsoleApp> {
    struct Entry {
        let time: Duration
        let action: String
        /// With its secrets masked.
        let state: App.State
    }

    let fields: [Field<App.State>] = App.fields
    let statePrinter: StatePrinter
    /// The latest 10,000 steps, and the one that the oldest of them started from.
    private(set) var timeline: Ring<Entry> = Ring(capacity: 10_001)
    var undoHistory: UndoHistory<App.Action> = UndoHistory()
    /// Set while an undo or a redo is dispatched, which is no new edit.
    var isRestoring: Bool = false

    private let host: Host
    private let clock: EffectClock
    private let launchTime: Duration
    private var recorder: Recorder?
    private var latestValues: [String?] = []

    init(host: Host, clock: EffectClock, recordingPath: String?) throws {
        self.host = host
        self.clock = clock
        launchTime = clock.now
        statePrinter = StatePrinter(printer: host.printer, columns: fields.map(\.column))
        latestValues = values(of: App.initialState)
        timeline.append(Entry(time: .zero, action: "(start)", state: App.masking(App.initialState)))
        recorder = try recordingPath.map {
            try Recorder(
                path: $0, app: App.name, columns: statePrinter.columns, values: latestValues)
        }
    }

    /// Goes last in the chain, so that it sees just what the reducer does.
    var middleware: Middleware<App.State, App.Action> {
        Middleware { [self] store, action, next in
            let old = store.state
            next(action)
            note(Step(action: action, old: old, new: store.state))
        }
    }

    var keptSteps: Slice<Ring<Entry>> { timeline.suffix(10_000) }

    func values(of state: App.State) -> [String?] {
        fields.map { $0.value(state) }
    }

    private func note(_ step: Step<App.State, App.Action>) {
        let (number, time, name) = (timeline.endIndex, clock.now - launchTime, step.action.name)
        timeline.append(Entry(time: time, action: name, state: App.masking(step.new)))
        if isRestoring {
            isRestoring = false
        } else if let edit = App.edit(for: step) {
            undoHistory.record(edit)
        } else if step.old != step.new {
            undoHistory.end(by: name)
        }

        let printer = host.printer
        guard !printer.isQuiet || recorder != nil else { return }
        let values = values(of: step.new)
        defer { latestValues = values }
        if !printer.isQuiet {
            statePrinter.printStep(number, action: name, old: latestValues, new: values)
            if !printer.isJSON { printer.show(App.announcement(of: step, theme: printer.theme)) }
        }
        do {
            try recorder?.record(step: number, time: time, action: step.action, values: values)
        } catch {
            // A recording with a gap in it would not replay.
            recorder = nil
            host.report(error)
        }
    }
}
