#if os(Linux)
    import CoreFoundation
    import Foundation
#endif

/// Watches the Foundation timers on run loops that nobody runs, as under `swift test` on Linux.
///
/// Such a timer never fires, so it could not show itself by acting on the app.
@MainActor
final class StrayTimers {
    #if os(Linux)
        /// Each run loop that an app could have used, and the timers that it had at the last look.
        private var loops: [ObjectIdentifier: (loop: CFRunLoop, timers: Set<Substring>)] = [:]
    #endif

    /// Call it before an app's code runs. The main actor moves between threads, and each thread has a
    /// run loop of its own.
    func noteRunLoops() {
        #if os(Linux)
            guard let current = CFRunLoopGetCurrent(), loops[ObjectIdentifier(current)] == nil,
                let main = CFRunLoopGetMain(), current !== main
            else { return }
            for loop in [current, main] where loops[ObjectIdentifier(loop)] == nil {
                loops[ObjectIdentifier(loop)] = (loop, Self.fireTimes(on: loop))
            }
        #endif
    }

    /// Returns whether a timer has been added since the last call.
    func hasNewOne() -> Bool {
        #if os(Linux)
            let old = loops
            loops = old.mapValues { ($0.loop, Self.fireTimes(on: $0.loop)) }
            return loops.contains { !$0.value.timers.isSubset(of: old[$0.key]?.timers ?? []) }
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
