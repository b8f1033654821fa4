#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    import Glibc

    /// Replacements for the system's functions. On a thread with no run, each only passes its call
    /// on.
    enum Interception {
        private typealias Pointer = UnsafeMutableRawPointer

        /// The functions that hand work to another thread or to a real timer. A C function can
        /// capture nothing, so each spells its name again.
        private static let escapes: [String: CFunction] = [
            "dispatch_async": { escape("dispatch_async")($0, $1, $2, $3, $4, $5) },
            "dispatch_after": { escape("dispatch_after")($0, $1, $2, $3, $4, $5) },
            "dispatch_barrier_async": { escape("dispatch_barrier_async")($0, $1, $2, $3, $4, $5) },
            "dispatch_group_async": { escape("dispatch_group_async")($0, $1, $2, $3, $4, $5) },
            "dispatch_group_notify": { escape("dispatch_group_notify")($0, $1, $2, $3, $4, $5) },
            "dispatch_block_notify": { escape("dispatch_block_notify")($0, $1, $2, $3, $4, $5) },
            "dispatch_apply": { escape("dispatch_apply")($0, $1, $2, $3, $4, $5) },
            "dispatch_source_set_timer": {
                escape("dispatch_source_set_timer")($0, $1, $2, $3, $4, $5)
            },
            "dispatch_source_create": { escape("dispatch_source_create")($0, $1, $2, $3, $4, $5) },
            "dispatch_source_merge_data": {
                escape("dispatch_source_merge_data")($0, $1, $2, $3, $4, $5)
            },
            "dispatch_io_read": { escape("dispatch_io_read")($0, $1, $2, $3, $4, $5) },
            "dispatch_io_write": { escape("dispatch_io_write")($0, $1, $2, $3, $4, $5) },
            "dispatch_read": { escape("dispatch_read")($0, $1, $2, $3, $4, $5) },
            "dispatch_write": { escape("dispatch_write")($0, $1, $2, $3, $4, $5) },
            "pthread_create": { escape("pthread_create")($0, $1, $2, $3, $4, $5) },
            "timerfd_settime": { escape("timerfd_settime")($0, $1, $2, $3, $4, $5) },
            "eventfd_write": { escape("eventfd_write")($0, $1, $2, $3, $4, $5) },
        ]

        static func install() {
            // The originals are looked up first, so that no replacement has to wait for them.
            _ = original
            interceptJobs()
            interceptTime()
            interceptLocks()
            for (name, replacement) in escapes {
                ImportTable.redirect(
                    name, in: [.program, .dispatch, .foundation, .foundationNetworking],
                    to: replacement)
            }
        }

        /// The runtime gives every job of the main actor, the pool and the default actors to Dispatch.
        private static func interceptJobs() {
            let enqueue: @convention(c) (Pointer, Pointer, Callback) -> Void = { queue, job, run in
                let executor: JobExecutor =
                    Int(bitPattern: queue) == original.mainQueue ? .mainActor : .pool
                if ScenarioRun.claim(unsafeBitCast(job, to: UnownedJob.self), for: executor) {
                    return
                }
                original.enqueue(queue, job, run)
            }
            ImportTable.redirect("dispatch_async_f", in: [.concurrency], to: enqueue)
        }

        private static func interceptTime() {
            let time: @convention(c) (clockid_t, UnsafeMutablePointer<timespec>) -> Int32 = {
                clock, result in
                guard let now = ScenarioRun.current?.time(on: clock) else {
                    return original.clockTime(clock, result)
                }
                result.pointee = now
                return 0
            }
            let sleep: @convention(c) (UInt64, Pointer, Pointer, Callback) -> Void = {
                deadline, queue, context, wake in
                guard let run = ScenarioRun.current else {
                    return original.enqueueAfter(deadline, queue, context, wake)
                }
                run.addSleep(.wake(wake, context), until: deadline)
            }
            // A sleep with a tolerance sets a timer source's deadline, and then its handler.
            let setTimer: @convention(c) (Pointer, UInt64, UInt64, UInt64) -> Void = {
                source, deadline, interval, leeway in
                guard let run = ScenarioRun.current else {
                    return original.setTimer(source, deadline, interval, leeway)
                }
                run.sourceDeadline = deadline
            }
            let setHandler: @convention(c) (Pointer, Callback) -> Void = { source, wake in
                guard let run = ScenarioRun.current else {
                    return original.setHandler(source, wake)
                }
                run.addSleep(.wake(wake, original.context(source)), until: run.sourceDeadline)
            }
            ImportTable.redirect(
                "clock_gettime",
                in: [
                    .program, .concurrency, .cDispatch, .foundation, .foundationEssentials,
                    .foundationInternationalization, .foundationNetworking,
                ], to: time)
            ImportTable.redirect("dispatch_after_f", in: [.concurrency], to: sleep)
            ImportTable.redirect("dispatch_source_set_timer", in: [.concurrency], to: setTimer)
            ImportTable.redirect(
                "dispatch_source_set_event_handler_f", in: [.concurrency], to: setHandler)
        }

        private static func interceptLocks() {
            let cancel: CFunction = { task, success, failure, witness, _, _ in
                let run = ScenarioRun.current
                run?.locks.cancelDepth += 1
                let result = original.cancelTask(task, success, failure, witness, 0, 0)
                run?.locks.cancelDepth -= 1
                run?.didCancelTask()
                return result
            }
            let lock: @convention(c) (Pointer) -> Int32 = { mutex in
                ScenarioRun.current?.willLock(Int(bitPattern: mutex))
                return original.lock(mutex)
            }
            let unlock: @convention(c) (Pointer) -> Int32 = { mutex in
                ScenarioRun.current?.locks.release(Int(bitPattern: mutex))
                return original.unlock(mutex)
            }
            ImportTable.redirect("$sScT6cancelyyF", in: [.program, .foundation], to: cancel)
            ImportTable.redirect("pthread_mutex_lock", in: [.program, .foundation], to: lock)
            ImportTable.redirect("pthread_mutex_unlock", in: [.program, .foundation], to: unlock)
        }

        private static func escape(_ name: String) -> CFunction {
            ScenarioRun.current?.fail(.escape("it called \(name)"))
            return SystemFunctions.find(name)
        }
    }
#endif
