/// The edits that can be undone and redone.
struct UndoHistory<Action> {
    static var capacity: Int { 1000 }

    private var edits: Ring<Edit<Action>> = Ring(capacity: capacity)
    /// The number of the first edit that is undone.
    private var cursor: Int = 0
    /// The action that ended the last run of edits.
    private var endedBy: String?

    mutating func record(_ edit: consuming Edit<Action>) {
        edits.truncate(at: cursor)
        edits.append(edit)
        cursor += 1
    }

    /// Drops every edit, because the state has moved on without them.
    mutating func end(by action: String) {
        guard !edits.isEmpty else { return }
        self = UndoHistory()
        endedBy = action
    }

    mutating func undo() -> Action? {
        guard cursor > edits.startIndex else { return nil }
        cursor -= 1
        return edits[cursor].undo
    }

    mutating func redo() -> Action? {
        guard cursor < edits.endIndex else { return nil }
        cursor += 1
        return edits[cursor - 1].redo
    }

    var whyNothingToUndo: String {
        if edits.startIndex > 0 {
            return "nothing to undo: only the latest \(Self.capacity) edits are kept"
        }
        return "nothing to undo"
            + (endedBy.map { ": \($0) changed the state after the earlier edits" } ?? "")
    }
}
