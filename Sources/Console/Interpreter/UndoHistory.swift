/// The edits that can be undone and redone, each as the state on its far side.
struct UndoHistory<State> {
    private var edits: Ring<State>
    /// The number of the first edit that is undone.
    private var cursor: Int = 0
    /// The number of the first edit of this run, which may be forgotten by now.
    private var first: Int = 0
    /// The action that ended the last run of edits.
    private var endedBy: String?

    init(initialState: State) {
        edits = Ring(capacity: 1000, sizeLimit: 4 << 20, filler: initialState)
    }

    var isEmpty: Bool { edits.isEmpty }

    mutating func recordEdit(of old: State, size: Int) {
        edits.truncate(at: cursor)
        edits.append(old, size: size)
        cursor += 1
    }

    /// Drops every edit, because the state has moved on without them.
    mutating func end(by action: String) {
        edits.truncate(at: edits.startIndex)
        (cursor, first, endedBy) = (edits.endIndex, edits.endIndex, action)
    }

    /// The state to go back to.
    mutating func undo(from current: State) -> State? {
        guard cursor > edits.startIndex else { return nil }
        cursor -= 1
        return edits.exchange(at: cursor, for: current)
    }

    /// The state to go forward to.
    mutating func redo(from current: State) -> State? {
        guard cursor < edits.endIndex else { return nil }
        cursor += 1
        return edits.exchange(at: cursor - 1, for: current)
    }

    var whyNothingToUndo: String {
        if edits.startIndex > first {
            return "nothing to undo: only the latest \(edits.count) edits are kept"
        }
        return "nothing to undo"
            + (endedBy.map { ": \($0) changed the state after the earlier edits" } ?? "")
    }
}
