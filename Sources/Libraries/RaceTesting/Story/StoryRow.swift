/// One line of a story.
struct StoryRow {
    static let preemption = "is preempted"

    let context: StoryEvent.Context
    var frame: StackFrame?
    var action = ""
    var isSubmission = false
    /// The variables of the row's accesses that conflict with another task's.
    var addresses: Set<Int> = []
    var isWrite = false
    var isMarked = false

    var isIdle: Bool { action.isEmpty && addresses.isEmpty }

    /// Returns whether this row only makes the accesses of an earlier row's call again.
    func repeats(_ earlier: StoryRow) -> Bool {
        action.isEmpty && earlier.action.isEmpty && !earlier.isIdle && earlier.context == context
            && earlier.frame == frame && (earlier.isWrite || !isWrite)
    }

    /// Returns one row for this and the next of its step, if one can tell of both.
    func merged(with next: StoryRow) -> StoryRow? {
        guard context == next.context else { return nil }
        var merged = isIdle ? next : self
        merged.isMarked = isMarked || next.isMarked
        if isIdle || next.isIdle { return merged }
        guard action.isEmpty, next.action.isEmpty,
            frame?.declaration == next.frame?.declaration,
            !isWrite || !next.isWrite || addresses == next.addresses
        else { return nil }
        if next.isWrite, !isWrite {
            merged.frame = next.frame
            merged.isWrite = true
        }
        merged.addresses.formUnion(next.addresses)
        return merged
    }
}
