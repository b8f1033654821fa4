import Redux
import ReduxSupport

/// The commands `undo`, `redo`, `jump` and `timeline`.
extension Interpreter {
    func undo() throws {
        try requirePresent()
        guard let action = undoHistory.undo(from: state) else {
            return printer.notice(undoHistory.whyNothingToUndo)
        }
        try dispatchUndoOrRedo(action)
    }

    func redo() throws {
        try requirePresent()
        guard let action = undoHistory.redo(from: state) else {
            return printer.notice("nothing to redo")
        }
        try dispatchUndoOrRedo(action)
    }

    /// Throws after a `jump`, when no command may dispatch.
    func requirePresent() throws(ConsoleError) {
        guard let number = past?.number else { return }
        throw ConsoleError(
            "you are looking at step \(number); write `jump end` first, to return to the present")
    }

    /// Looks at a past step, or with `nil` returns to the present. The store is not touched.
    func jump(to number: Int?) throws(ConsoleError) {
        guard let number else {
            guard past.take() != nil else {
                return printer.notice("you are in the present already")
            }
            return printer.mention("Back in the present.")
        }
        guard keptSteps.contains(number) else {
            let kept = "\(keptSteps.lowerBound) to \(keptSteps.upperBound - 1)"
            throw ConsoleError("jump: that step is not kept; the timeline has \(kept)")
        }
        let step = timeline[number]
        past = (number, step.state)
        printer.mention("Looking at step \(number), \(step.action). `jump end` returns.")
        if !printer.isJSON { app.view(step.state, printer.theme).forEach(printer.mention) }
    }

    func showTimeline() {
        let numberWidth = String(keptSteps.upperBound - 1).count
        let timeWidth = timeline[keptSteps.upperBound - 1].time.decimalSeconds.count
        let actionWidth = keptSteps.map { timeline[$0].action.count }.max() ?? 0
        for number in keptSteps {
            let step = timeline[number]
            let previous = timeline[max(number - 1, timeline.numbers.lowerBound)]
            let old = previous.state
            let changes: Line =
                printer.theme.columns == nil || printer.isJSON
                ? Line(joining: fields.differences(from: old, to: step.state), separator: ", ")
                : "\(briefFields(from: old, to: step.state).changes(from: old, to: step.state))"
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
