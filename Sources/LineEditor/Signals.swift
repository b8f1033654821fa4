import Foundation

/// The terminal's modes as the shell left them, put back on every way out of the program.
///
/// A signal handler can reach only global memory. `install` writes it before any handler can run.
enum Signals {
    private nonisolated(unsafe) static var originalModes: termios = termios()
    private nonisolated(unsafe) static var earlierActions: [Int32: sigaction] = [:]
    private nonisolated(unsafe) static var pipeInput: Int32 = -1

    private static let forwarded: [Int32] = [SIGINT, SIGTSTP, SIGCONT, SIGWINCH]
    /// Not SIGHUP or SIGTERM, after which the program may go on for a while. It calls ``abandonTerminal()``.
    private static let fatal: [Int32] = [
        SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU,
        SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV,
    ]

    /// Returns a descriptor that yields the number of each signal that the editor must act on.
    static func install() -> Int32? {
        var ends: [Int32] = [-1, -1]
        guard tcgetattr(STDIN_FILENO, &originalModes) == 0, pipe(&ends) == 0 else { return nil }
        pipeInput = ends[1]
        for number in forwarded + fatal {
            sigaction(number, nil, &earlierActions[number, default: sigaction()])
        }
        for number in forwarded {
            signal(number, forward)
        }
        for number in fatal {
            // One that is ignored ends nothing, so the modes must stay.
            let earlier = signal(number, restoreAndPassOn)
            if unsafeBitCast(earlier, to: Int.self) == unsafeBitCast(SIG_IGN, to: Int.self) {
                signal(number, SIG_IGN)
            }
        }
        return ends[0]
    }

    static func abandonTerminal() {
        guard pipeInput >= 0 else { return }
        restoreModes()
        // So that the shell's prompt starts on a row of its own.
        _ = write(STDIN_FILENO, "\n", 1)
    }

    static func uninstall() {
        defer { pipeInput = -1 }
        restoreModes()
        for (number, var action) in earlierActions {
            sigaction(number, &action, nil)
        }
    }

    /// Stops the whole job, as Ctrl-Z does, and returns when it is continued.
    static func suspend() {
        restoreModes()
        signal(SIGTSTP, SIG_DFL)
        kill(0, SIGTSTP)
        signal(SIGTSTP, forward)
    }

    private static func restoreModes() {
        // From the background this would stop the program, and the modes are the shell's anyway.
        let foreground = tcgetpgrp(STDIN_FILENO)
        guard foreground == getpgrp() || foreground <= 0 else { return }
        var modes = originalModes
        tcsetattr(STDIN_FILENO, TCSANOW, &modes)
    }

    private static let forward: @convention(c) (Int32) -> Void = { number in
        let savedErrno = errno
        var byte = UInt8(truncatingIfNeeded: number)
        _ = write(pipeInput, &byte, 1)
        errno = savedErrno
    }

    private static let restoreAndPassOn: @convention(c) (Int32) -> Void = { number in
        abandonTerminal()
        var earlier = earlierActions[number] ?? sigaction()
        sigaction(number, &earlier, nil)
        raise(number)
    }
}
