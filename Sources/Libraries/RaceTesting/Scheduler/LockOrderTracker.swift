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

        var holdsNone: Bool { held.isEmpty }

        /// Returns the task that holds a lock.
        func holder(of address: UnsafeMutableRawPointer) -> Int? {
            held.first { $0.address == address }?.task
        }

        /// Notes that `lock` is about to be taken. Returns the lock that another task took while it
        /// held this one, if that is one that the caller holds and nothing else keeps the two tasks
        /// apart. The two can meet only if the caller was `ready` to run at that moment.
        mutating func inversion(of lock: Lock, on executor: JobExecutor, ready: ClosedRange<Int>)
            -> Lock?
        {
            guard !held.isEmpty, holder(of: lock.address) == nil else { return nil }
            let outer = held.map(\.address)
            defer {
                nestings.append(
                    Nesting(outer: outer, inner: lock, executor: executor, moment: ready.upperBound)
                )
            }
            return nestings.last { other in
                other.outer.contains(lock.address) && outer.contains(other.inner.address)
                    && other.inner.task != lock.task && ready.contains(other.moment)
                    && (executor == .pool || other.executor != executor)
                    && !other.outer.contains(where: outer.contains)
                    && !(lock.isInRuntime && other.inner.isInRuntime)
            }?.inner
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
