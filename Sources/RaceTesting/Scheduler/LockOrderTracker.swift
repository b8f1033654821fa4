/// The locks that a run holds, and the orders in which it has taken them.
struct LockOrderTracker {
    private struct Nesting {
        let outer: [Int]
        let inner: Int
        let task: Int
        /// The actor that it ran on, if any. Two jobs of one actor cannot deadlock each other.
        let actor: Int?
    }

    /// The number of calls of `Task.cancel()` in progress. The runtime holds a lock of its own
    /// during each.
    var cancelDepth = 0
    private var held: [Int] = []
    private var nestings: [Nesting] = []

    var holdsNone: Bool { held.isEmpty && cancelDepth == 0 }

    /// Returns whether another task has taken this lock and one that is held in the opposite order,
    /// with nothing else to keep the two apart.
    mutating func take(_ lock: Int, task: Int, actor: Int?) -> Bool {
        defer { held.append(lock) }
        guard !held.isEmpty, !held.contains(lock) else { return false }
        let isInversion = nestings.contains { other in
            other.task != task && (actor == nil || other.actor != actor)
                && other.outer.contains(lock)
                && held.contains(other.inner) && !other.outer.contains(where: held.contains)
        }
        nestings.append(Nesting(outer: held, inner: lock, task: task, actor: actor))
        return isInversion
    }

    mutating func release(_ lock: Int) {
        if let index = held.lastIndex(of: lock) { held.remove(at: index) }
    }
}
