#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    /// The locks that a run holds, and the orders in which it has taken them. A serial queue counts
    /// as a lock.
    struct LockOrderTracker {
        struct Lock {
            let address: UnsafeMutableRawPointer
            let task: Int
            /// Whether it is the Swift runtime's own, such as the lock that a task has for its
            /// status.
            var isInRuntime = false
        }

        private struct Nesting {
            let outer: [UnsafeMutableRawPointer]
            let inner: Lock
            /// The executor that it ran on. Two jobs of one actor cannot deadlock each other.
            let executor: JobExecutor
            let moment: Int
        }

        private var held: [Lock] = []
        private var nestings: [Nesting] = []
        private var nestingCounts: [Int: Int] = [:]

        var holdsNone: Bool { held.isEmpty }

        /// Returns the task that holds a lock.
        func holder(of address: UnsafeMutableRawPointer) -> Int? {
            held.first { $0.address == address }?.task
        }

        /// Notes that `lock` is about to be taken. Returns the lock that another task took while it
        /// held this one, if that is one that the caller holds and nothing keeps the two tasks apart.
        /// `ready` is the moments from when the caller could run until now. The two can meet only if
        /// the other task took its lock during those.
        mutating func inversion(
            of lock: Lock, on executor: JobExecutor, ready: ClosedRange<Int>, memory: SearchMemory
        ) -> Lock? {
            guard holder(of: lock.address) == nil else { return nil }
            let outer = held.map(\.address)
            let opposites = nestings.filter {
                $0.outer.contains(lock.address) && outer.contains($0.inner.address)
                    && $0.inner.task != lock.task
            }
            nestings.append(
                Nesting(outer: outer, inner: lock, executor: executor, moment: ready.upperBound))
            nestingCounts[lock.task, default: 0] += 1
            let own = SearchMemory.Nesting(
                task: lock.task, number: nestingCounts[lock.task, default: 0])
            if opposites.isEmpty { memory.independent.insert(own) }
            let other = opposites.last {
                ready.contains($0.moment) && (executor == .pool || $0.executor != executor)
                    && !$0.outer.contains(where: outer.contains)
                    && !(lock.isInRuntime && $0.inner.isInRuntime)
            }
            if other != nil { memory.inverted.insert(own) }
            return memory.independent.contains(own) ? other?.inner : nil
        }

        mutating func take(_ lock: Lock) {
            held.append(lock)
        }

        mutating func release(_ address: UnsafeMutableRawPointer) {
            if held.isEmpty { return }
            if let index = held.lastIndex(where: { $0.address == address }) {
                held.remove(at: index)
            }
        }

        /// Forgets a lock that has been destroyed, since another may get its address.
        mutating func forget(_ address: UnsafeMutableRawPointer) {
            if nestings.isEmpty { return }
            nestings = nestings.filter { $0.inner.address != address }.map {
                Nesting(
                    outer: $0.outer.filter { $0 != address }, inner: $0.inner,
                    executor: $0.executor, moment: $0.moment
                )
            }
        }
    }
#endif
