#if os(Linux) && arch(x86_64) && canImport(Glibc) && compiler(>=6.3) && !compiler(>=6.4) && !RACE_TESTING_UNSUPPORTED
    import Glibc

    /// Replacements for the system's functions. On a thread with no run, each only passes its call
    /// on.
    enum Interception {
        /// Any function of up to six integers or pointers.
        private typealias CFunction = @convention(c) (Int, Int, Int, Int, Int, Int) -> Int

        private static let taskCancel = "$sScT6cancelyyF"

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

        private static let originals: [String: CFunction] = (Array(escapes.keys) + [taskCancel])
            .reduce(
                into: [:]) { calls, name in
                calls[name] = dlsym(nil, name).map { unsafeBitCast($0, to: CFunction.self) }
            }

        static func install() {
            let time: @convention(c) (clockid_t, UnsafeMutablePointer<timespec>) -> Int32 = {
                clock, result in
                guard let now = ScenarioRun.current?.time(on: clock) else {
                    return SystemFunctions.clockTime(clock, result)
                }
                result.pointee = now
                return 0
            }
            let cancel: CFunction = { task, success, failure, witness, _, _ in
                let run = ScenarioRun.current
                run?.locks.cancelDepth += 1
                let result = Interception.original(Interception.taskCancel)(
                    task, success, failure, witness, 0, 0)
                run?.locks.cancelDepth -= 1
                run?.didCancelTask()
                return result
            }
            let lock: SystemFunctions.LockCall = { mutex in
                ScenarioRun.current?.willLock(Int(bitPattern: mutex))
                return SystemFunctions.lock(mutex)
            }
            let unlock: SystemFunctions.LockCall = { mutex in
                ScenarioRun.current?.locks.release(Int(bitPattern: mutex))
                return SystemFunctions.unlock(mutex)
            }
            // The originals are looked up before any import is redirected, so that no replacement
            // has to look one up.
            _ = (originals, SystemFunctions.clockTime, SystemFunctions.lock, SystemFunctions.unlock)

            let isUser = { (name: Substring) in name.isEmpty || name.hasPrefix("libFoundation") }
            ImportTable.redirect(["clock_gettime": unsafeBitCast(time, to: UnsafeRawPointer.self)])
            {
                isUser($0) || $0 == "libswift_Concurrency.so"
            }
            ImportTable.redirect(escapes.mapValues { unsafeBitCast($0, to: UnsafeRawPointer.self) })
            {
                isUser($0) || $0 == "libswiftDispatch.so"
            }
            ImportTable.redirect([
                taskCancel: unsafeBitCast(cancel, to: UnsafeRawPointer.self),
                "pthread_mutex_lock": unsafeBitCast(lock, to: UnsafeRawPointer.self),
                "pthread_mutex_unlock": unsafeBitCast(unlock, to: UnsafeRawPointer.self),
            ]) { $0.isEmpty || $0 == "libFoundation.so" }
        }

        private static func escape(_ name: String) -> CFunction {
            ScenarioRun.current?.fail(.escape("it called \(name)"))
            return original(name)
        }

        private static func original(_ name: String) -> CFunction {
            guard let call = originals[name] else { fatalError("RaceTesting: there is no \(name)") }
            return call
        }
    }

    /// The system's own functions. Calling them by name would lead back to their replacements.
    enum SystemFunctions {
        typealias LockCall = @convention(c) (UnsafeMutableRawPointer) -> Int32

        static let clockTime = unsafeBitCast(
            dlsym(nil, "clock_gettime"),
            to: (@convention(c) (clockid_t, UnsafeMutablePointer<timespec>) -> Int32).self)
        static let lock = unsafeBitCast(dlsym(nil, "pthread_mutex_lock"), to: LockCall.self)
        static let unlock = unsafeBitCast(dlsym(nil, "pthread_mutex_unlock"), to: LockCall.self)
    }

    /// The start of a search's virtual time. It is the real time in whole seconds, so that rounding
    /// is the same in every search.
    struct VirtualTimeOrigin {
        private let seconds: [(clock: clockid_t, start: Int)] = [
            CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_BOOTTIME,
        ].map { clock in
            var now = timespec()
            _ = SystemFunctions.clockTime(clock, &now)
            return (clock, now.tv_sec + 1)
        }

        /// Returns the virtual time, or `nil` for a clock that does not measure passing time, such
        /// as a thread's CPU time.
        func time(on clock: clockid_t, after nanoseconds: Int) -> timespec? {
            seconds.first { $0.clock == clock }.map {
                timespec(
                    tv_sec: $0.start + nanoseconds / 1_000_000_000,
                    tv_nsec: nanoseconds % 1_000_000_000)
            }
        }
    }
#endif
