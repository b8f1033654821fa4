import Foundation
import Synchronization

/// Ends the program on SIGINT (130) or SIGTERM (143), but not before its output is flushed.
///
/// The state is global because a signal handler can reach nothing else.
enum Interruption {
    private static let isPostponed: Atomic<Bool> = Atomic(false)
    /// The signal that has come, or 0.
    private static let signalNumber: Atomic<Int32> = Atomic(0)

    static var isPending: Bool { signalNumber.load(ordering: .relaxed) != 0 }

    static func install() {
        // A parent that spawned us from a worker thread passes on a mask that blocks everything.
        var none = sigset_t()
        sigemptyset(&none)
        sigprocmask(SIG_SETMASK, &none, nil)
        // These become errors from `write`, which can be reported.
        signal(SIGPIPE, SIG_IGN)
        signal(SIGXFSZ, SIG_IGN)
        for number in [SIGINT, SIGTERM] {
            signal(number) { number in
                Interruption.signalNumber.store(number, ordering: .relaxed)
                if !Interruption.isPostponed.load(ordering: .relaxed) { Interruption.allow() }
                // The flush may never end, if nobody reads the pipe.
                signal(SIGALRM) { _ in Interruption.allow() }
                alarm(1)
            }
        }
    }

    /// There is output that would be lost.
    static func postpone() {
        isPostponed.store(true, ordering: .relaxed)
    }

    /// Nothing would be lost now. Exits if a signal has come.
    static func allow() {
        isPostponed.store(false, ordering: .relaxed)
        if isPending { _exit(128 + signalNumber.load(ordering: .relaxed)) }
    }
}
