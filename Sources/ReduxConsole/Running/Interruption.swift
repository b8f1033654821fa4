import Foundation
import LineEditor
import Synchronization

/// Ends the program on SIGHUP (129), SIGINT (130) or SIGTERM (143), but not while that would lose something.
/// A second signal ends it at once.
///
/// The state is global because a signal handler can reach nothing else.
enum Interruption {
    private static let hasOutput = Atomic(false)
    private static let vitalWorkCount = Atomic(0)
    /// The signal that has come, or 0.
    private static let signalNumber = Atomic<Int32>(0)

    static var isPending: Bool { signalNumber.load(ordering: .sequentiallyConsistent) != 0 }

    static func install() {
        // A parent that spawned us from a worker thread passes on a mask that blocks everything.
        var none = sigset_t()
        sigemptyset(&none)
        sigprocmask(SIG_SETMASK, &none, nil)
        // These become errors from `write`, which can be reported.
        signal(SIGPIPE, SIG_IGN)
        signal(SIGXFSZ, SIG_IGN)
        for number in [SIGINT, SIGTERM] {
            signal(number) { Interruption.receive($0) }
        }
        // Unless it is ignored, as under `nohup`.
        let earlier = signal(SIGHUP) { Interruption.receive($0) }
        if unsafeBitCast(earlier, to: Int.self) == unsafeBitCast(SIG_IGN, to: Int.self) {
            signal(SIGHUP, SIG_IGN)
        }
    }

    /// There is output that would be lost.
    static func postpone() {
        hasOutput.store(true, ordering: .relaxed)
    }

    /// The output is flushed.
    static func allow() {
        hasOutput.store(false, ordering: .sequentiallyConsistent)
        leaveIfDue()
    }

    /// Lets `work` finish before a first signal ends the program.
    @MainActor
    static func after<Value>(_ work: () async throws -> Value) async rethrows -> Value {
        vitalWorkCount.add(1, ordering: .sequentiallyConsistent)
        defer {
            vitalWorkCount.subtract(1, ordering: .sequentiallyConsistent)
            leaveIfDue()
        }
        return try await work()
    }

    private static func receive(_ number: Int32) {
        // A terminal that closes can send two hang-ups, and neither is anyone's impatience.
        if signalNumber.exchange(number, ordering: .sequentiallyConsistent) != 0, number != SIGHUP {
            leave()
        }
        leaveIfDue()
    }

    private static func leaveIfDue() {
        guard isPending, vitalWorkCount.load(ordering: .sequentiallyConsistent) == 0 else { return }
        guard hasOutput.load(ordering: .sequentiallyConsistent) else { leave() }
        // The flush may never end, if nobody reads the pipe.
        signal(SIGALRM) { _ in Interruption.leave() }
        alarm(1)
    }

    private static func leave() -> Never {
        LineEditor.abandonTerminal()
        _exit(128 + signalNumber.load(ordering: .sequentiallyConsistent))
    }
}
