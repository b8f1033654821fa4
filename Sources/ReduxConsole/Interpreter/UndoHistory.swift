/// The edits that can be undone and redone.
struct UndoHistory {
    private struct Edit {
        let row: AnyRow?
        /// The state before it or, once it is undone, after it.
        let farSide: Box
    }

    private var edits: Ring<Edit>
    /// The number of the first edit that is undone.
    private var cursor = 0
    /// The number of the first edit of this run, which may be forgotten by now.
    private var first = 0
    /// The action that ended the last run of edits.
    private var endedBy: String?

    init(initialState: Box) {
        edits = Ring(
            capacity: 1000, sizeLimit: 4 << 20, filler: Edit(row: nil, farSide: initialState))
    }

    var isEmpty: Bool { edits.isEmpty }

    mutating func recordEdit(of old: Box, by row: AnyRow, size: Int) {
        edits.truncate(at: cursor)
        edits.append(Edit(row: row, farSide: old), size: size)
        cursor += 1
    }

    /// Drops every edit, because the state has moved on without them.
    mutating func end(by action: String) {
        edits.truncate(at: edits.startIndex)
        (cursor, first, endedBy) = (edits.endIndex, edits.endIndex, action)
    }

    /// The action that goes back.
    mutating func undo(from current: Box) -> Box? {
        guard cursor > edits.startIndex else { return nil }
        cursor -= 1
        return cross(cursor, from: current)
    }

    /// The action that goes forward.
    mutating func redo(from current: Box) -> Box? {
        guard cursor < edits.endIndex else { return nil }
        cursor += 1
        return cross(cursor - 1, from: current)
    }

    private mutating func cross(_ number: Int, from current: Box) -> Box? {
        let edit = edits[number]
        edits.replace(at: number, with: Edit(row: edit.row, farSide: current))
        return edit.row?.undo?(edit.farSide)
    }

    var whyNothingToUndo: String {
        if edits.startIndex > first {
            return "nothing to undo: only the latest \(edits.count) edits are kept"
        }
        return "nothing to undo"
            + (endedBy.map { ": \($0) changed the state after the earlier edits" } ?? "")
    }
}
