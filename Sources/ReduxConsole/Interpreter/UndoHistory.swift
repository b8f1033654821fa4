/// The edits that can be undone and redone.
final class UndoHistory<State, Action: Equatable> {
    private final class Edit {
        let row: Row<State, Action>?
        /// The state before it or, once it is undone, after it.
        var farSide: State

        init(row: Row<State, Action>?, farSide: State) {
            (self.row, self.farSide) = (row, farSide)
        }

        /// The action that goes to the far side, which `current` then becomes.
        func cross(from current: State) -> Action? {
            row?.undo?(exchange(&farSide, with: current))
        }
    }

    private var edits: Ring<Edit>
    /// The number of the first edit that is undone.
    private var cursor: Int = 0
    /// The number of the first edit of this run, which may be forgotten by now.
    private var first: Int = 0
    /// The action that ended the last run of edits.
    private var endedBy: String?

    init(initialState: State) {
        edits = Ring(
            capacity: 1000, sizeLimit: 4 << 20, filler: Edit(row: nil, farSide: initialState))
    }

    var isEmpty: Bool { edits.isEmpty }

    func recordEdit(of old: State, by row: Row<State, Action>, size: Int) {
        edits.truncate(at: cursor)
        edits.append(Edit(row: row, farSide: old), size: size)
        cursor += 1
    }

    /// Drops every edit, because the state has moved on without them.
    func end(by action: String) {
        edits.truncate(at: edits.startIndex)
        (cursor, first, endedBy) = (edits.endIndex, edits.endIndex, action)
    }

    /// The action that goes back.
    func undo(from current: State) -> Action? {
        guard cursor > edits.startIndex else { return nil }
        cursor -= 1
        return edits[cursor].cross(from: current)
    }

    /// The action that goes forward.
    func redo(from current: State) -> Action? {
        guard cursor < edits.endIndex else { return nil }
        cursor += 1
        return edits[cursor - 1].cross(from: current)
    }

    var whyNothingToUndo: String {
        if edits.startIndex > first {
            return "nothing to undo: only the latest \(edits.count) edits are kept"
        }
        return "nothing to undo"
            + (endedBy.map { ": \($0) changed the state after the earlier edits" } ?? "")
    }
}
