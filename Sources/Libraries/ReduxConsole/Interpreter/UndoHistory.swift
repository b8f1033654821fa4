/// The edits that can be undone and redone.
final class UndoHistory<State, Action> {
    private final class Edit {
        /// Makes the action that puts back this edit's part of a state.
        let restore: (State) -> Action
        /// The state before the edit or, once it is undone, after it.
        var otherState: State

        init(restore: @escaping (State) -> Action, otherState: State) {
            self.restore = restore
            self.otherState = otherState
        }
    }

    private let edits = BoundedLog<Edit>(capacity: 1000)
    /// The number of the first edit that is undone.
    private var cursor = 0
    /// The number of the first edit since ``end(by:)``, which may be forgotten by now.
    private var first = 0
    /// The action that ended the last run of edits.
    private var endedBy: String?

    var isEmpty: Bool { edits.numbers.isEmpty }

    func recordEdit(
        of old: State, restoredBy restore: @escaping (State) -> Action, size: Int
    ) {
        edits.truncate(at: cursor)
        edits.append(Edit(restore: restore, otherState: old), size: size)
        cursor += 1
    }

    /// Drops every edit, because the state has moved on without them.
    func end(by action: String) {
        edits.truncate(at: edits.numbers.lowerBound)
        cursor = edits.numbers.upperBound
        first = edits.numbers.upperBound
        endedBy = action
    }

    /// Returns the action that goes back.
    func undo(from current: State) -> Action? {
        guard cursor > edits.numbers.lowerBound else { return nil }
        cursor -= 1
        return reverse(cursor, from: current)
    }

    /// Returns the action that goes forward.
    func redo(from current: State) -> Action? {
        guard cursor < edits.numbers.upperBound else { return nil }
        cursor += 1
        return reverse(cursor - 1, from: current)
    }

    private func reverse(_ number: Int, from current: State) -> Action {
        let edit = edits[number]
        return edit.restore(exchange(&edit.otherState, with: current))
    }

    var whyNothingToUndo: String {
        if edits.numbers.lowerBound > first {
            return "nothing to undo: only the latest \(edits.numbers.count) edits are kept"
        }
        return "nothing to undo"
            + (endedBy.map { ": \($0) changed the state after the earlier edits" } ?? "")
    }
}
