#if canImport(Darwin)
    import Darwin
#else
    import Glibc
#endif

/// The two things that this module needs and the standard library lacks.
enum System {
    static var timeSince1970: Duration {
        var time = timespec()
        clock_gettime(CLOCK_REALTIME, &time)
        return .seconds(time.tv_sec) + .nanoseconds(time.tv_nsec)
    }

    static func warn(_ message: String) {
        let line = message + "\n"
        _ = write(STDERR_FILENO, line, line.utf8.count)
    }
}
