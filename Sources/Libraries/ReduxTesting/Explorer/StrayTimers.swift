#if os(Linux)
    import CoreFoundation
    import Foundation
#endif

/// Counts the Foundation timers on run loops that nobody runs, as under `swift test` on Linux.
///
/// Such a timer never fires, so it could not show itself by acting on the app.
@MainActor
struct StrayTimers {
    /// What each run loop held when it was first seen. Those timers are an earlier test's.
    private var firstCounts: [ObjectIdentifier: Int] = [:]

    /// Returns whether a timer has been added since the first call on this thread.
    mutating func haveGrown() -> Bool {
        #if os(Linux)
            guard let current = CFRunLoopGetCurrent(), let main = CFRunLoopGetMain(),
                current !== main
            else { return false }
            return hasGrown(current) || hasGrown(main)
        #else
            false
        #endif
    }

    #if os(Linux)
        private mutating func hasGrown(_ loop: CFRunLoop) -> Bool {
            // Only its description lists a run loop's timers.
            let count =
                CFRunLoopGetNextTimerFireDate(loop, kCFRunLoopDefaultMode) == 0
                ? 0
                : "\(unsafeBitCast(CFCopyDescription(loop), to: NSString.self))".ranges(
                    of: "<CFRunLoopTimer"
                ).count
            let first = firstCounts[ObjectIdentifier(loop)] ?? count
            firstCounts[ObjectIdentifier(loop)] = first
            return count > first
        }
    #endif
}
