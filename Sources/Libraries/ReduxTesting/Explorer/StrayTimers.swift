#if os(Linux)
    import CoreFoundation
    import Foundation
#endif

/// Whether a Foundation `Timer` waits on a run loop that nobody runs, as under `swift test` on Linux.
///
/// Such a timer never fires, so it could not show itself by acting on the app.
@MainActor
var hasStrayTimer: Bool {
    #if os(Linux)
        let loops = [CFRunLoopGetCurrent(), CFRunLoopGetMain()]
        return loops[0] !== loops[1]
            && loops.contains { CFRunLoopGetNextTimerFireDate($0, kCFRunLoopDefaultMode) != 0 }
    #else
        false
    #endif
}
