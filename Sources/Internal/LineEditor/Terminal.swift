import Files
import Foundation

/// The terminal on standard input: its bytes, its signals and its modes.
///
/// While it waits for a byte it runs the main run loop, so the app goes on, on the same thread.
@MainActor
final class Terminal {
    /// Where the prompt is drawn: the terminal itself, even if stdout and stderr are redirected.
    let output: UnsafeMutablePointer<FILE>
    /// A terminal that nobody types at, with the real one's size. libedit gets this as its input, so
    /// whatever modes it sets, it can never turn the real terminal's echo on.
    let decoyInput: UnsafeMutablePointer<FILE>

    /// Brings the screen up to date before each wait for input.
    var willWait: () -> Void = {}
    /// Hears of each signal that the program survives, before the terminal acts on it.
    var onSignal: (Int32) -> Void = { _ in }

    private let signals: any DispatchSourceRead
    private var modes = termios()
    /// Bytes that are read before the terminal's own.
    private var typedAhead: [UInt8] = []
    private var onInterrupt: (() -> Void)?

    init?() {
        let screen =
            [File.standardError, .standardOutput].first(where: \.isTerminal)?.descriptor
            ?? open(ttyname(STDIN_FILENO).map { String(cString: $0) } ?? "/dev/tty", O_WRONLY)
        var master: Int32 = -1
        var decoy: Int32 = -1
        guard tcgetattr(STDIN_FILENO, &modes) == 0, openpty(&master, &decoy, nil, &modes, nil) == 0,
            let output = fdopen(screen, "w"), let decoyInput = fdopen(decoy, "r"),
            let signalPipe = Signals.attachEditor()
        else { return nil }
        self.output = output
        self.decoyInput = decoyInput
        signals = DispatchSource.makeReadSource(fileDescriptor: signalPipe, queue: .main)
        signals.setEventHandler { [weak self] in
            var number: UInt8 = 0
            guard read(signalPipe, &number, 1) == 1 else { return }
            MainActor.assumeIsolated { self?.handle(signal: Int32(number)) }
        }
        signals.activate()
        modes.becomeRaw()
        tcsetattr(STDIN_FILENO, TCSANOW, &modes)
    }

    func close() {
        signals.cancel()
        Signals.detachEditor()
    }

    var columns: Int {
        File.standardInput.columns ?? 80
    }

    var rows: Int {
        let rows = Int(File.standardInput.size.ws_row)
        return rows > 0 ? rows : 24
    }

    func copySizeToDecoy() {
        var size = File.standardInput.size
        _ = ioctl(fileno(decoyInput), UInt(TIOCSWINSZ), &size)
    }

    func clearScreen() {
        write("\u{1B}[H\u{1B}[2J")
    }

    func write(_ text: String) {
        fputs(text, output)
        fflush(output)
    }

    /// Erases from the start of the row `rows` above the cursor to the end of the screen.
    func erase(rowsAbove rows: Int) {
        // From the second column: tmux copies the screen to its history if the first cell goes too.
        write("\r" + (rows > 0 ? "\u{1B}[\(rows)A" : "") + "\u{1B}[C\u{1B}[J\r\u{1B}[K")
    }

    func hasInput(withinMilliseconds timeout: Int32 = 0) -> Bool {
        !typedAhead.isEmpty || File.standardInput.isReadable(within: timeout)
    }

    /// Waits for a byte; `nil` once the terminal is gone. SIGINT reads as Ctrl-C.
    func nextByte() -> UInt8? {
        waitForInput()
        return typedAhead.isEmpty ? readByte() : typedAhead.removeFirst()
    }

    /// Runs `work`, and cancels it on Ctrl-C. Other keys are kept for the next line.
    func interruptibly(_ work: @escaping @MainActor () async throws -> Void) async throws {
        let task = Task { try await work() }
        onInterrupt = task.cancel
        let keyboard = watchKeyboard { [self] in
            guard !task.isCancelled, File.standardInput.isReadable() else { return }
            switch readByte() {
            case Key.interruptByte, nil: task.cancel()
            case Key.suspendByte: handle(signal: SIGTSTP)
            case let byte?: typedAhead.append(byte)
            }
        }
        defer {
            keyboard.cancel()
            onInterrupt = nil
        }
        try await task.value
    }

    func handle(signal number: Int32) {
        onSignal(number)
        switch number {
        case SIGINT:
            if let onInterrupt { onInterrupt() } else { typedAhead.append(Key.interruptByte) }
        case SIGTSTP:
            Signals.suspend()
            fallthrough
        case SIGCONT:
            tcsetattr(STDIN_FILENO, TCSANOW, &modes)
        default:
            break
        }
    }

    private func readByte() -> UInt8? {
        try? File.standardInput.read(upTo: 1).first
    }

    private func watchKeyboard(_ onInput: @escaping @MainActor () -> Void) -> any DispatchSourceRead
    {
        let source = DispatchSource.makeReadSource(fileDescriptor: STDIN_FILENO, queue: .main)
        source.setEventHandler { MainActor.assumeIsolated(onInput) }
        source.activate()
        return source
    }

    private func waitForInput() {
        willWait()
        fflush(output)
        if hasInput() { return }
        // Its only job is to wake the run loop.
        let keyboard = watchKeyboard {}
        defer { keyboard.cancel() }
        while !hasInput() {
            _ = RunLoop.main.run(mode: .default, before: .distantFuture)
            willWait()
        }
    }
}

extension termios {
    /// Makes each key arrive at once, unchanged and without echo. That holds between lines too, since
    /// a password may be typed ahead. Only Ctrl-\ stays a signal, as a way out of a command that blocks.
    fileprivate mutating func becomeRaw() {
        c_lflag &= ~tcflag_t(ECHO | ECHONL | ICANON | IEXTEN)
        c_iflag &= ~tcflag_t(ICRNL | INLCR)
        let disabled = cc_t(truncatingIfNeeded: fpathconf(STDIN_FILENO, Int32(_PC_VDISABLE)))
        withUnsafeMutableBytes(of: &c_cc) { characters in
            characters[Int(VINTR)] = disabled
            characters[Int(VSUSP)] = disabled
            characters[Int(VMIN)] = 1
            characters[Int(VTIME)] = 0
        }
    }
}
