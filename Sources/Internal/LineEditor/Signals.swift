import Foundation
import Synchronization

/// The program's one signal handler.
///
/// SIGHUP, SIGINT and SIGTERM end the program with 128 plus their number, but not while that would
/// lose output or vital work. A second one ends it at once, as SIGQUIT does. Every way out gives the
/// terminal its modes back. The state is global because a handler can reach nothing else.
package enum Signals {
    private static let hasUnflushedOutput = Atomic(false)
    private static let vitalWorkCount = Atomic(0)
    /// The signal that has asked the program to end, or 0.
    private static let exitSignal = Atomic<Int32>(0)

    // These are written before the handler is installed for any signal that reads them.
    private nonisolated(unsafe) static var editor: (pipe: Int32, shellModes: termios)?
    private nonisolated(unsafe) static var actionsBeforeEditor: [Int32: sigaction] = [:]

    /// The signals that the editor acts on itself, and survives.
    private static let editorSignals: [Int32] = [SIGINT, SIGTSTP, SIGCONT, SIGWINCH]
    private static let fatalSignals: [Int32] = [
        SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV,
    ]

    /// Call it once, before anything else in this module is used.
    package static func install() {
        // A parent that spawned us from a worker thread passes on a mask that blocks everything.
        var none = sigset_t()
        sigemptyset(&none)
        sigprocmask(SIG_SETMASK, &none, nil)
        // These become errors from `write`, which can be reported.
        signal(SIGPIPE, SIG_IGN)
        signal(SIGXFSZ, SIG_IGN)
        signal(SIGINT, handler)
        signal(SIGTERM, handler)
        [SIGHUP, SIGQUIT].forEach(handleUnlessIgnored)
    }

    private static let handler: @convention(c) (Int32) -> Void = { number in
        if let editor, editorSignals.contains(number) {
            let savedErrno = errno
            var byte = UInt8(truncatingIfNeeded: number)
            _ = write(editor.pipe, &byte, 1)
            errno = savedErrno
            return
        }
        switch number {
        case SIGHUP, SIGINT, SIGTERM:
            // A terminal that closes can send two hang-ups, and neither is anyone's impatience.
            let isSecond = exitSignal.exchange(number, ordering: .sequentiallyConsistent) != 0
            if isSecond, number != SIGHUP { exitNow() }
            exitIfDue()
        case SIGQUIT:
            // The runtime would print a crash report, and a core file would hold the secrets.
            exitSignal.store(number, ordering: .sequentiallyConsistent)
            exitNow()
        case SIGALRM where isExitPending:
            exitNow()
        default:
            abandonTerminal()
            var earlier = actionsBeforeEditor[number] ?? sigaction()
            sigaction(number, &earlier, nil)
            raise(number)
        }
    }

    /// A signal that is ignored, as SIGHUP is under `nohup`, stays so.
    private static func handleUnlessIgnored(_ number: Int32) {
        let earlier = signal(number, handler)
        if unsafeBitCast(earlier, to: Int.self) == unsafeBitCast(SIG_IGN, to: Int.self) {
            signal(number, SIG_IGN)
        }
    }

    // MARK: Ending the program

    /// Whether a signal is waiting for output or vital work.
    package static var isExitPending: Bool {
        exitSignal.load(ordering: .sequentiallyConsistent) != 0
    }

    /// Makes a first signal wait, for a second at most, until ``didFlushOutput()``.
    package static func willBufferOutput() {
        hasUnflushedOutput.store(true, ordering: .relaxed)
    }

    package static func didFlushOutput() {
        hasUnflushedOutput.store(false, ordering: .sequentiallyConsistent)
        exitIfDue()
    }

    /// Runs one check of a long computation. From then on a first signal waits for the next such
    /// check, for a second at most, so that it can read ``isExitPending`` and say how far it got.
    package static func checkIn(_ check: () -> Void) {
        beginVitalWork()
        check()
        willBufferOutput()
        endVitalWork()
    }

    /// Makes a first signal wait until the matching ``endVitalWork()``.
    package static func beginVitalWork() {
        vitalWorkCount.add(1, ordering: .sequentiallyConsistent)
    }

    package static func endVitalWork() {
        vitalWorkCount.subtract(1, ordering: .sequentiallyConsistent)
        exitIfDue()
    }

    /// Ends the program with `status`, or with that of a signal that is waiting.
    package static func exit(_ status: Int32) -> Never {
        if isExitPending { exitNow() }
        Foundation.exit(status)
    }

    private static func exitIfDue() {
        guard isExitPending, vitalWorkCount.load(ordering: .sequentiallyConsistent) == 0 else {
            return
        }
        guard hasUnflushedOutput.load(ordering: .sequentiallyConsistent) else { exitNow() }
        // The flush may never end, if nobody reads the pipe.
        signal(SIGALRM, handler)
        alarm(1)
    }

    private static func exitNow() -> Never {
        abandonTerminal()
        _exit(128 + exitSignal.load(ordering: .sequentiallyConsistent))
    }

    // MARK: The terminal

    /// Notes the terminal's modes, and returns a descriptor that yields the number of each signal
    /// that the editor must act on.
    static func attachEditor() -> Int32? {
        var modes = termios()
        var ends: [Int32] = [-1, -1]
        guard tcgetattr(STDIN_FILENO, &modes) == 0, pipe(&ends) == 0 else { return nil }
        editor = (ends[1], modes)
        for number in editorSignals + fatalSignals {
            sigaction(number, nil, &actionsBeforeEditor[number, default: sigaction()])
        }
        for number in editorSignals {
            signal(number, handler)
        }
        fatalSignals.forEach(handleUnlessIgnored)
        return ends[0]
    }

    static func detachEditor() {
        restoreModes()
        for (number, var action) in actionsBeforeEditor {
            sigaction(number, &action, nil)
        }
        editor = nil
    }

    /// Stops the whole job, as Ctrl-Z does, and returns when it is continued.
    static func suspend() {
        restoreModes()
        signal(SIGTSTP, SIG_DFL)
        kill(0, SIGTSTP)
        signal(SIGTSTP, handler)
    }

    private static func abandonTerminal() {
        guard editor != nil else { return }
        restoreModes()
        // The shell's prompt should start on a row of its own.
        _ = write(STDIN_FILENO, "\n", 1)
    }

    private static func restoreModes() {
        // From the background this would stop the program, and the modes are the shell's anyway.
        let foreground = tcgetpgrp(STDIN_FILENO)
        guard foreground == getpgrp() || foreground <= 0, var modes = editor?.shellModes else {
            return
        }
        tcsetattr(STDIN_FILENO, TCSANOW, &modes)
    }
}
