#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    import Synchronization

    /// The tasks of a run, numbered in the order in which they appeared. A block gets a number too,
    /// since the search treats it as a task of one step.
    struct TaskTable {
        /// The state that other threads use: the tasks of the current run, and whether another
        /// thread has woken one of them.
        private static let shared = Mutex((ids: [UInt32](), wasWokenFromOutside: false))

        /// The job of each number. It is `nil` for a block, and for a task that has finished, whose
        /// memory may be gone.
        var jobs: [UnownedJob?] = []
        private var numbers: [(id: UInt32, number: Int)] = []

        var unfinishedCount: Int { jobs.count { $0 != nil } }

        /// Returns the number of a task that has one.
        func knownNumber(of task: UnownedJob) -> Int? {
            let id = task.taskID
            var index = numbers.count - 1
            while index >= 0, numbers[index].id != id { index -= 1 }
            return index >= 0 ? numbers[index].number : nil
        }

        /// Returns a task's number, which may be new, or `nil` if the task is older than the run.
        mutating func number(of task: UnownedJob) -> Int? {
            if let known = knownNumber(of: task) { return known }
            let id = task.taskID
            guard numbers.isEmpty || id > numbers[0].id else { return nil }
            numbers.append((id, jobs.count))
            jobs.append(task)
            Self.shared.withLock { $0.ids.append(id) }
            return jobs.count - 1
        }

        mutating func numberBlock() -> Int {
            jobs.append(nil)
            return jobs.count - 1
        }

        /// Returns whether a job that another thread has woken belongs to the current run. The
        /// caller then drops it, since it must not go on beside that run.
        static func claimFromOutside(_ job: UnownedJob) -> Bool {
            job.isTask
                && shared.withLock { shared in
                    let isOurs = shared.ids.contains(job.taskID)
                    if isOurs { shared.wasWokenFromOutside = true }
                    return isOurs
                }
        }

        /// Ends the current run's claim on its tasks, and returns whether another thread woke one.
        static func endRun() -> Bool {
            shared.withLock { shared in
                shared.ids.removeAll(keepingCapacity: true)
                return exchange(&shared.wasWokenFromOutside, with: false)
            }
        }
    }
#endif
