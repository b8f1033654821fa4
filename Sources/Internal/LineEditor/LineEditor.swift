import Files
import Foundation

/// A prompt on the terminal, with editing, history, completion and hidden entry.
///
/// Everything happens on the main thread, whose run loop must be running. Call ``makeRoom()``
/// before printing, and the line being typed comes back below the output.
@MainActor
package final class LineEditor {
    /// The closure is asked again whenever the app has done something, so the prompt follows its state.
    package var prompt: () -> Prompt = { Prompt(">") }
    /// Completes the text before the cursor, when Tab is pressed.
    package var complete: (String) -> Completion? {
        get { editline.complete }
        set { editline.complete = newValue }
    }

    /// Whether a secret is what follows this text. The rest of such a line is never shown.
    package var startsSecret: (String) -> Bool {
        get { editline.startsSecret }
        set { editline.startsSecret = newValue }
    }

    /// What to leave on the screen of a line that was accepted, unless that is the line as typed.
    package var replacement: (InputLine) -> String? = { _ in nil }

    private let terminal: Terminal
    private let keyboard: Keyboard
    private let editline: Editline
    private let canMoveCursor: Bool
    private var active: (line: any LineReading, prompt: () -> Prompt)?
    /// The prompt on the screen; `nil` while the line has made room.
    private var shownPrompt: Prompt?

    /// Takes over the terminal on standard input until ``close()``.
    package init?(program: String, history: [String], canMoveCursor: Bool) {
        guard let terminal = Terminal() else { return nil }
        keyboard = Keyboard(terminal: terminal)
        editline = Editline(program: program, terminal: terminal, keyboard: keyboard)
        self.terminal = terminal
        self.canMoveCursor = canMoveCursor
        history.forEach(remember)
        terminal.willWait = { [weak self] in self?.refresh() }
        terminal.onSignal = { [weak self] in self?.prepare(forSignal: $0) }
    }

    /// Shows the choices when Tab can add nothing.
    package var list: ([String]) -> Void {
        get { editline.list }
        set { editline.list = newValue }
    }

    /// Call it once, and read no line afterwards.
    package func close() {
        editline.close()
        terminal.close()
    }

    package func readLine() async -> LineInput {
        let reader: any LineReading =
            canMoveCursor ? editline : plainLine(startsSecret: startsSecret)
        return await read(reader, prompt: prompt, replacement: replacement)
    }

    package func readSecret(prompt: Prompt) async -> LineInput {
        await read(plainLine { _ in true }, prompt: { prompt }, replacement: { _ in nil })
    }

    /// Makes `line` available to Up and Ctrl-R.
    package func remember(_ line: String) {
        if HistoryFile.canKeep(line) { editline.remember(line) }
    }

    /// Erases the line being typed, if there is one, until the editor next waits for a key.
    package func makeRoom() {
        guard shownPrompt.take() != nil else { return }
        active?.line.erase()
    }

    /// Prints a line on the terminal, wherever stdout goes.
    package func show(_ line: String) {
        makeRoom()
        terminal.write(line + "\n")
    }

    /// Runs `work`, and cancels it on Ctrl-C.
    package func interruptibly(_ work: @escaping @MainActor () async throws -> Void) async throws {
        try await terminal.interruptibly(work)
    }

    package func clearScreen() {
        if canMoveCursor { terminal.clearScreen() }
    }

    private func plainLine(startsSecret: @escaping (String) -> Bool) -> PlainLine {
        PlainLine(
            terminal: terminal, keyboard: keyboard, canErase: canMoveCursor,
            isViMode: canMoveCursor && editline.bindings.isViMode,
            startsSecret: startsSecret)
    }

    private func read(
        _ reader: any LineReading, prompt: @escaping () -> Prompt,
        replacement: @escaping (InputLine) -> String?
    ) async -> LineInput {
        var input = LineInput.endOfInput
        await performInRunLoop { [self] in
            let firstPrompt = prompt()
            active = (reader, prompt)
            shownPrompt = firstPrompt
            input = reader.read(prompt: firstPrompt)
            // This comes before anything else can be printed.
            if case .line(let line) = input { reader.finish(showing: replacement(line)) }
            active = nil
            shownPrompt = nil
        }
        return input
    }

    /// A task cannot run the run loop from within the main queue, but a block of the loop's own can.
    /// So libedit may block in `work`, and the main actor's other work still gets done.
    private func performInRunLoop(_ work: @escaping @MainActor () -> Void) async {
        await withCheckedContinuation { continuation in
            RunLoop.main.perform {
                MainActor.assumeIsolated(work)
                continuation.resume()
            }
        }
    }

    private func refresh() {
        guard let active, case let current = active.prompt(), current != shownPrompt else { return }
        makeRoom()
        active.line.redraw(prompt: current)
        shownPrompt = current
    }

    private func prepare(forSignal number: Int32) {
        guard number != SIGINT else { return }
        if canMoveCursor || number == SIGTSTP { makeRoom() }
        // The size is read after a stop too, because the shell gets SIGWINCH while this program is
        // not in the foreground.
        editline.resize()
    }
}
