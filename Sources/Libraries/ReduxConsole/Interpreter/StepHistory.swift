import Redux
import ReduxSupport

/// What a run keeps of its steps: the timeline, the edits that can be undone, and the recording. It
/// serves the commands `timeline`, `jump`, `undo` and `redo`, and never touches the store.
@MainActor
final class StepHistory<State: Equatable, Action: Equatable & Sendable> {
    /// One entry of the timeline.
    final class Step {
        let number: Int
        let time: Duration
        let action: String
        /// The state that the step led to, as the app has redacted it.
        fileprivate(set) var state: State

        init(number: Int, time: Duration, action: String, state: State) {
            self.number = number
            self.time = time
            self.action = action
            self.state = state
        }
    }

    /// The step that `jump` is looking at. The timeline may have forgotten that step by now.
    private(set) var past: Step?

    /// The latest steps, and the one that the oldest of them started from.
    private let timeline = BoundedLog<Step>(capacity: 10_001)
    private let edits = UndoHistory<State, Action>()
    private var recorder: Recorder?
    private let app: ConsoleApp<State, Action>
    private let printer: Printer

    init(
        of app: ConsoleApp<State, Action>, from state: State, options: CommandLineOptions,
        printer: Printer
    ) throws {
        self.app = app
        self.printer = printer
        timeline.append(Step(number: 0, time: .zero, action: "(start)", state: state), size: 0)
        recorder = try options.recordingPath.map { path in
            try Recorder(
                path: path, app: app.name,
                options: options.appOptions.filter(\.isRecorded).map(\.name),
                state: app.fields.json(of: state))
        }
    }

    /// The number of the latest step.
    var latestNumber: Int { timeline.numbers.upperBound - 1 }

    /// Keeps a step for the timeline and for undo.
    func add(
        _ action: EncodedAction<State, Action>, at time: Duration, from old: State,
        to new: State
    ) {
        let step = Step(number: latestNumber + 1, time: time, action: action.name, state: new)
        app.redact(&step.state)
        timeline.append(step, size: action.size)
        if action.origin == .command, let undo = action.row.typing?.undo {
            edits.recordEdit(of: old, restoredBy: undo, size: action.size)
        } else if action.origin != .undoOrRedo, !edits.isEmpty, new != old {
            edits.end(by: action.name)
        }
    }

    /// Writes the latest step to the recording, if there is one.
    func record(_ action: EncodedAction<State, Action>, leadingTo state: State) throws {
        try recorder?.record(
            action, number: latestNumber, time: timeline[latestNumber].time,
            state: app.fields.json(of: state))
    }

    func endRecording() {
        recorder = nil
    }

    /// Returns the action that takes back the last edit, or says why there is none.
    func undo(from state: State) throws(ConsoleError) -> Action? {
        try requirePresent()
        let action = edits.undo(from: state)
        if action == nil { printer.notice(edits.whyNothingToUndo) }
        return action
    }

    /// Returns the action that makes an undone edit again, or says that there is none.
    func redo(from state: State) throws(ConsoleError) -> Action? {
        try requirePresent()
        let action = edits.redo(from: state)
        if action == nil { printer.notice("nothing to redo") }
        return action
    }

    /// Throws after a `jump`, when no command may dispatch.
    func requirePresent() throws(ConsoleError) {
        guard let number = past?.number else { return }
        throw ConsoleError(
            "you are looking at step \(number); write `jump end` first, to return to the present")
    }

    /// Looks at a past step, or with `nil` returns to the present.
    func jump(to number: Int?) throws(ConsoleError) {
        guard let number else {
            guard past.take() != nil else {
                return printer.notice("you are in the present already")
            }
            return printer.mention("Back in the present.")
        }
        guard keptSteps.contains(number) else {
            let kept = "\(keptSteps.lowerBound) to \(latestNumber)"
            throw ConsoleError("jump: that step is not kept; the timeline has \(kept)")
        }
        let step = timeline[number]
        past = step
        printer.mention("Looking at step \(number), \(step.action). `jump end` returns.")
        if !printer.isJSON { app.view(step.state, printer.theme).forEach(printer.mention) }
    }

    func showTimeline() {
        let numberWidth = String(latestNumber).count
        let timeWidth = timeline[latestNumber].time.decimalSeconds.count
        let actionWidth = keptSteps.map { timeline[$0].action.count }.max() ?? 0
        for number in keptSteps {
            let step = timeline[number]
            let previous = timeline[max(number - 1, timeline.numbers.lowerBound)]
            let old = previous.state
            let changes: Line =
                printer.theme.columns == nil || printer.isJSON
                ? Line(joining: app.fields.differences(from: old, to: step.state), separator: ", ")
                : "\(app.fields.briefChanges(from: old, to: step.state))"
            let time = step.time.decimalSeconds.rightAligned(in: timeWidth)
            let place = "\(String(number).rightAligned(in: numberWidth))  \(time)s"
            let action =
                changes.plain.isEmpty ? step.action : step.action.padded(to: actionWidth + 2)
            let line: Line = "\(place, .dim)  \(action, .cyan)\(changes)"
            printer.show([line.wrapping(indent: place.count + actionWidth + 4)])
        }
    }

    /// The numbers of the steps that can be shown. Unless the oldest entry is the start, it is there
    /// only to tell what the next one changed.
    private var keptSteps: Range<Int> {
        timeline.numbers.dropFirst(timeline.numbers.lowerBound > 0 ? 1 : 0).suffix(10_000)
    }
}
