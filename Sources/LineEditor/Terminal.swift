import Files
import Foundation

/// The terminal on standard input: its bytes, its signals and its modes.
///
/// While it waits for a byte it runs the main run loop, so the app goes on, on the same thread.
@MainActor
final class Terminal {
    /// Where the prompt is drawn: the terminal itself, even if stdout and stderr are redirected.
    let output: UnsafeMutablePointer<FILE>
    let input: UnsafeMutablePointer<FILE>

    /// Brings the screen up to date before each wait for input.
    var willWait: () -> Void = {}
    /// Hears of each signal that the program survives, before the terminal acts on it.
    var onSignal: (Int32) -> Void = { _ in }

    private let signals: any DispatchSourceRead
    private var activeModes: termios = termios()
    /// Bytes that are read before the terminal's own.
    private var typedAhead: [UInt8] = []
    private var onInterrupt: (() -> Void)?

    init?() {
        let screen =
            [File.standardError, .standardOutput].first(where: \.isTerminal)?.descriptor
            ?? open(ttyname(STDIN_FILENO).map { String(cString: $0) } ?? "/dev/tty", O_WRONLY)
        guard let output = fdopen(screen, "w"), let input = fdopen(STDIN_FILENO, "r"),
            let signalPipe = Signals.attachEditor()
        else { return nil }
        self.output = output
        self.input = input
        signals = DispatchSource.makeReadSource(fileDescriptor: signalPipe, queue: .main)
        signals.setEventHandler { [weak self] in
            var number: UInt8 = 0
            guard read(signalPipe, &number, 1) == 1 else { return }
            MainActor.assumeIsolated { self?.handle(signal: Int32(number)) }
        }
        signals.activate()
    }

    func close() {
        signals.cancel()
        Signals.detachEditor()
    }

    var columns: Int {
        File.standardInput.columns ?? 80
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
        tcgetattr(STDIN_FILENO, &activeModes)
        waitForInput()
        return typedAhead.isEmpty ? readByte() : typedAhead.removeFirst()
    }

    /// Runs `work`, and cancels it on Ctrl-C. Other keys are kept for the next line.
    func interruptibly(_ work: @escaping @MainActor () async -> Void) async {
        let task = Task { await work() }
        onInterrupt = task.cancel
        let keyboard = watchKeyboard { [self] in
            guard !task.isCancelled, File.standardInput.isReadable() else { return }
            switch readByte() {
            case Key.interruptByte, nil: task.cancel()
            case Key.suspendByte: handle(signal: SIGTSTP)
            case let byte?: typedAhead.append(byte)
            }
        }
        await task.value
        keyboard.cancel()
        onInterrupt = nil
    }

    func handle(signal number: Int32) {
        onSignal(number)
        switch number {
        case SIGINT:
            if let onInterrupt { onInterrupt() } else { typedAhead.append(Key.interruptByte) }
        case SIGTSTP:
            tcgetattr(STDIN_FILENO, &activeModes)
            Signals.suspend()
            fallthrough
        case SIGCONT:
            tcsetattr(STDIN_FILENO, TCSANOW, &activeModes)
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
