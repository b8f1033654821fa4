import Redux

extension Interpreter {
    func undo() throws {
        guard ensurePresent() else { return }
        try restore(
            by: journal.undoHistory.undo(from: state), else: journal.undoHistory.whyNothingToUndo)
    }

    func redo() throws {
        guard ensurePresent() else { return }
        try restore(by: journal.undoHistory.redo(from: state), else: "nothing to redo")
    }

    private func restore(by action: Box?, else notice: String) throws {
        guard let action else { return host.printer.notice(notice) }
        try dispatch(
            Journal.Cause(action: action, spelling: app.table.find(action), isRestoration: true))
    }

    /// Looks at a past step, or with `nil` returns to the present. The store is not touched.
    func jump(to number: Int?) throws(ConsoleError) {
        guard let number else {
            guard past.take() != nil else {
                return host.printer.notice("you are in the present already")
            }
            return host.printer.mention("Back in the present.")
        }
        let timeline = journal.keptSteps
        guard timeline.indices.contains(number) else {
            let kept = "\(timeline.startIndex) to \(timeline.endIndex - 1)"
            throw ConsoleError("jump: that step is not kept; the timeline has \(kept)")
        }
        let entry = timeline[number]
        past = (number, entry.state)
        host.printer.mention("Looking at step \(number), \(entry.action). `jump end` returns.")
        if !host.printer.isJSON {
            app.view(entry.state, host.printer.theme).forEach(host.printer.mention)
        }
    }

    func showTimeline() {
        let timeline = journal.keptSteps
        let numberWidth = String(timeline.endIndex - 1).count
        let timeWidth = timeline.last?.time.decimalSeconds.count ?? 0
        let actionWidth = timeline.lazy.map(\.action.count).max() ?? 0
        var previous = journal.timeline.first.map { journal.values(of: $0.state) }
        for (number, entry) in zip(timeline.indices, timeline) {
            let values = journal.values(of: entry.state)
            let changes = journal.statePrinter.changes(from: previous ?? values, to: values)
            let time = entry.time.decimalSeconds.rightAligned(in: timeWidth)
            let place = "\(String(number).rightAligned(in: numberWidth))  \(time)s"
            let action = changes.isEmpty ? entry.action : entry.action.padded(to: actionWidth + 2)
            host.printer.show([
                "\(place, .dim)  \(action, .cyan)\(Line(joining: changes, separator: ", "))"
            ])
            previous = values
        }
    }
}
