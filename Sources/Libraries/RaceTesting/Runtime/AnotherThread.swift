#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    /// Runs `body` without what Swift keeps for the caller on this thread: its task, and the variables
    /// that it is accessing, such as the mutex in `pthread_mutex_lock(&mutex)`.
    func asOnAnotherThread(_ body: () -> Void) {
        // The runtime sets a task's accesses aside in this way when the task suspends.
        var accesses = (0, 0)
        withUnsafeMutablePointer(to: &accesses) { original.setAccessesAside($0) }
        withoutActuallyEscaping(body) { body in
            nonisolated(unsafe) var work = Optional(body)
            // The task ends before this call returns, and must not keep `body` any longer.
            Task.immediateDetached { work.take()?() }
        }
        withUnsafeMutablePointer(to: &accesses) { original.restoreAccesses($0) }
    }
#endif
