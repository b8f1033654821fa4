import Dispatch

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#elseif canImport(Musl)
    import Musl
#endif

#if canImport(UIKit)
    import Foundation
#endif

/// What this module needs and the standard library lacks.
package enum System {
    private static let mainQueueKey: DispatchSpecificKey<Void> = {
        let key = DispatchSpecificKey<Void>()
        DispatchQueue.main.setSpecific(key: key, value: ())
        return key
    }()

    static var isOnMainQueue: Bool { DispatchQueue.getSpecific(key: mainQueueKey) != nil }

    static var timeSince1970: Duration {
        var time = timespec()
        clock_gettime(CLOCK_REALTIME, &time)
        return .seconds(time.tv_sec) + .nanoseconds(time.tv_nsec)
    }

    /// Runs `work` on the main actor: at once if the caller is there, and otherwise soon.
    ///
    /// This function stands in for `isolated deinit`, which can abort on Swift 6.2's runtime outside a task.
    package static func onMainActor(_ work: @escaping @MainActor () -> Void) {
        if isOnMainQueue {
            MainActor.assumeIsolated(work)
        } else {
            DispatchQueue.main.async(execute: work)
        }
    }

    /// Asks iOS not to suspend the app until the result is called. A suspended app loses its
    /// connections, and with them a response that may hold the only good token.
    static func delaySuspension() -> () -> Void {
        #if canImport(UIKit)
            let end = DispatchSemaphore(value: 0)
            // The time lasts until the first call of this closure returns. A second call says that
            // the time is up.
            ProcessInfo.processInfo.performExpiringActivity(withReason: "Finishing a request") {
                @Sendable isUp in
                if isUp { end.signal() } else { end.wait() }
            }
            return { end.signal() }
        #else
            return {}
        #endif
    }

    package static func warn(_ message: String) {
        let line = message + "\n"
        _ = write(STDERR_FILENO, line, line.utf8.count)
    }
}
