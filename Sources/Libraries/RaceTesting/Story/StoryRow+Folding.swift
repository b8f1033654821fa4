extension [StoryRow] {
    /// Drops idle rows, which have no action and no conflict. Since a step may touch state that the
    /// log cannot see, one stays for each actor that a task visits before the next switch. One on
    /// the pool stays only if it is marked, preempts another, or is all that shows its task.
    func folded() -> [StoryRow] {
        var shownTasks = Set(
            filter { !$0.isIdle || $0.context.executor != "pool" }.map(\.context.task))
        var folded: [StoryRow] = []
        var rest = self[...]
        var taskToMark: Int?
        while let task = rest.first?.context.task {
            let stretch = rest.prefix { $0.context.task == task }
            rest.removeFirst(stretch.count)
            var shown = Set(stretch.filter { !$0.isIdle }.map(\.context.executor))
            let isPoolOnly = shown.isEmpty && stretch.allSatisfy { $0.context.executor == "pool" }
            let mustShow =
                shownTasks.insert(task).inserted || stretch.contains(where: \.isMarked)
                || folded.last?.action == StoryRow.preemption
            if !shown.isEmpty { shown.insert("MainActor") }
            if !isPoolOnly || !mustShow { shown.insert("pool") }
            for var row in stretch {
                if row.isMarked { taskToMark = task }
                guard
                    !row.isIdle || (row.frame != nil && shown.insert(row.context.executor).inserted)
                else { continue }
                row.isMarked = taskToMark == task
                if row.isMarked { taskToMark = nil }
                folded.append(row)
            }
        }
        return folded
    }

    /// Keeps the rows that say most, if there are too many for a screen: the marked row and the
    /// end, then the writes, then the other actions, then the reads, and last the submissions
    /// and the repeats of one line. Among
    /// equals, those that touch what the marked step does come first.
    func shortened(to limit: Int) -> [StoryRow] {
        let marked = firstIndex(where: \.isMarked) ?? count
        let contested = Set(
            self[marked...].prefix { $0.context == self[marked].context }.flatMap(\.addresses))
        let accessesByCall = Dictionary(grouping: indices.filter { self[$0].action.isEmpty }) {
            self[$0].frame?.address
        }
        let repeats = Set(accessesByCall.values.flatMap { $0.dropFirst(2).dropLast() })
        let ranks = enumerated().map { index, row in
            let rank =
                if row.isMarked || index >= count - 5 { 0 } else if repeats.contains(index) {
                    4
                } else if row.isWrite {
                    1
                } else if row.isSubmission { 4 } else if !row.action.isEmpty {
                    2
                } else if row.isIdle { 5 } else { 3 }
            return (rank, row.addresses.isDisjoint(with: contested) ? 1 : 0, abs(index - marked))
        }
        return indices.sorted { ranks[$0] < ranks[$1] }.prefix(limit).sorted().map {
            self[$0]
        }
    }
}
