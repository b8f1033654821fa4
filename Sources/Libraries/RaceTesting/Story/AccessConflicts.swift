/// Finds the accesses that conflict: another task uses the same variable, one of the two writes it,
/// and neither happened before the other's task was started.
struct AccessConflicts {
    private let events: [StoryEvent]
    /// For each task, the event at which each of its ancestors started the next in line.
    private var starts: [Int: [Int: Int]] = [:]
    /// For each variable, the last event at which each task used it, and wrote it.
    private var lastUses: [Int: [Int: Int]] = [:]
    private var lastWrites: [Int: [Int: Int]] = [:]

    init(_ events: [StoryEvent]) {
        self.events = events
        // Accesses are recorded only early in a long run, whose later tasks can have many ancestors.
        let end = events.lastIndex { if case .access = $0.kind { true } else { false } } ?? -1
        for (index, event) in events.prefix(end + 1).enumerated() {
            let task = event.context.task
            switch event.kind {
            case .startsTask(let child, _), .submitsBlock(let child, _):
                starts[child] = starts[task, default: [:]].merging(
                    [task: index], uniquingKeysWith: max)
            case .access(let address, let isWrite):
                lastUses[address, default: [:]][task] = index
                if isWrite { lastWrites[address, default: [:]][task] = index }
            default: break
            }
        }
    }

    /// Returns whether the event at `index` is an access that conflicts.
    func contains(_ index: Int) -> Bool {
        guard case .access(let address, let isWrite) = events[index].kind else { return false }
        let task = events[index].context.task
        return (isWrite ? lastUses : lastWrites)[address, default: [:]].contains { other, last in
            other != task && !precedes(index, start: other) && !precedes(last, start: task)
        }
    }

    private func precedes(_ index: Int, start task: Int) -> Bool {
        index < starts[task]?[events[index].context.task] ?? 0
    }
}
