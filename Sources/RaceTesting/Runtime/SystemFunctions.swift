#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    import Glibc

    /// A C function of up to six integers or pointers. It can stand for one that has fewer, since they
    /// are all passed in registers.
    typealias CFunction = @convention(c) (Int, Int, Int, Int, Int, Int) -> Int

    /// A C function that takes a context, as Dispatch's functions that end in `_f` do.
    typealias Callback = @convention(c) (UnsafeMutableRawPointer) -> Void

    /// The system's own functions. Calling them by name could lead back to their replacements.
    struct SystemFunctions {
        typealias Pointer = UnsafeMutableRawPointer

        let clockTime: @convention(c) (clockid_t, UnsafeMutablePointer<timespec>) -> Int32 = find(
            "clock_gettime")
        let lock: @convention(c) (Pointer) -> Int32 = find("pthread_mutex_lock")
        let unlock: @convention(c) (Pointer) -> Int32 = find("pthread_mutex_unlock")
        let cancelTask: CFunction = find("$sScT6cancelyyF")
        let enqueue: @convention(c) (Pointer, Pointer, Callback) -> Void = find("dispatch_async_f")
        let enqueueAfter: @convention(c) (UInt64, Pointer, Pointer, Callback) -> Void = find(
            "dispatch_after_f")
        let setTimer: @convention(c) (Pointer, UInt64, UInt64, UInt64) -> Void = find(
            "dispatch_source_set_timer")
        let setHandler: @convention(c) (Pointer, Callback) -> Void = find(
            "dispatch_source_set_event_handler_f")
        let context: @convention(c) (Pointer) -> Pointer = find("dispatch_get_context")
        let mainQueue = Int(bitPattern: dlsym(nil, "_dispatch_main_q"))

        static func find<Function>(_ name: String) -> Function {
            unsafeBitCast(dlsym(nil, name), to: Function.self)
        }
    }

    let original = SystemFunctions()
#endif
