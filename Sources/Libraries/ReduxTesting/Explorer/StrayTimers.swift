#if os(Linux)
    import CoreFoundation
    import Foundation
#endif

/// Watches the Foundation timers on run loops that nobody runs, as under `swift test` on Linux.
///
/// Such a timer never fires, so it could not show itself by acting on the app.
@MainActor
struct StrayTimers {
    /// The timers that each run loop held when it was first seen. Those are an earlier test's.
    private var earlier: [ObjectIdentifier: Set<Substring>] = [:]

    /// Returns whether a timer has been added since the first call on this thread.
    mutating func hasNewOne() -> Bool {
        #if os(Linux)
            guard let current = CFRunLoopGetCurrent(), let main = CFRunLoopGetMain(),
                current !== main
            else { return false }
            return [current, main].contains { loop in
                let timers = Self.fireTimes(on: loop)
                let first = earlier[ObjectIdentifier(loop)] ?? timers
                earlier[ObjectIdentifier(loop)] = first
                return !timers.isSubset(of: first)
            }
        #else
            false
        #endif
    }

    #if os(Linux)
        /// Only its description lists a run loop's timers. It has the exact time of each after an `@`.
        private static func fireTimes(on loop: CFRunLoop) -> Set<Substring> {
            guard CFRunLoopGetNextTimerFireDate(loop, kCFRunLoopDefaultMode) != 0 else { return [] }
            let description = "\(unsafeBitCast(CFCopyDescription(loop), to: NSString.self))"
            let timers = description.split(separator: "\n").filter {
                $0.contains("<CFRunLoopTimer")
            }
            return Set(timers.map { $0.drop { $0 != "@" }.prefix { $0 != ")" } })
        }
    #endif
}
