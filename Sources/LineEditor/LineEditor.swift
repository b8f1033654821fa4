import Foundation

/// A prompt on the terminal, with editing, history, completion and hidden entry.
///
/// Everything happens on the main thread, whose run loop must be running. Call ``makeRoom()``
/// before printing, and the line being typed comes back below the output.
@MainActor
package final class LineEditor {
    /// Asked again whenever the app has done something, so the prompt follows its state.
    package var prompt: () -> Prompt = { Prompt(">") }
    /// Called for Tab, with the text before the cursor.
    package var complete: (String) -> Completion? {
        get { editline.complete }
        set { editline.complete = newValue }
    }
    /// Whether Ctrl-Y may bring back what is killed from a line. Not if it may hold a secret.
    package var mayYank: ([UInt8]) -> Bool {
        get { editline.killBuffer.mayKeep }
        set { editline.killBuffer.mayKeep = newValue }
    }

    /// What to leave on the screen in place of a line that holds a secret.
    package var conceal: ([UInt8]) -> String? = { _ in nil }

    private let terminal: Terminal
    private let keyboard: Keyboard
    private let editline: Editline
    private let canMoveCursor: Bool
    private var active: (line: any LineReading, prompt: () -> Prompt)?
    /// The prompt on the screen; `nil` while the line has made room.
    private var shownPrompt: Prompt?

    /// Takes over the terminal on standard input until ``close()``.
    package init?(history: [String], canMoveCursor: Bool) {
        guard let terminal = Terminal() else { return nil }
        keyboard = Keyboard(terminal: terminal)
        guard let editline = Editline(terminal: terminal, keyboard: keyboard) else {
            terminal.close()
            return nil
        }
        self.terminal = terminal
        self.editline = editline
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
        guard canMoveCursor else { return await read(plainLine(echoes: true), prompt: prompt) }
        return await read(editline, prompt: prompt)
    }

    package func readSecret(prompt: Prompt) async -> LineInput {
        await read(plainLine(echoes: false)) { prompt }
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
    package func interruptibly(_ work: @escaping @MainActor () async -> Void) async {
        await terminal.interruptibly(work)
    }

    private func plainLine(echoes: Bool) -> PlainLine {
        PlainLine(terminal: terminal, keyboard: keyboard, echoes: echoes, canErase: canMoveCursor)
    }

    private func read(_ line: any LineReading, prompt: @escaping () -> Prompt) async -> LineInput {
        active = (line, prompt)
        return await withCheckedContinuation { continuation in
            // A task cannot run the run loop from within the main queue, but a block of the loop's
            // own can. So libedit blocks here, and the main actor's work still gets done.
            RunLoop.main.perform {
                continuation.resume(returning: MainActor.assumeIsolated { self.readActiveLine() })
            }
        }
    }

    private func readActiveLine() -> LineInput {
        guard let (line, prompt) = active else { return .endOfInput }
        defer { (active, shownPrompt) = (nil, nil) }
        let firstPrompt = prompt()
        shownPrompt = firstPrompt
        let input = editline.withEditingModes { line.read(prompt: firstPrompt) }
        if line === editline, case .line(let bytes) = input, let concealed = conceal(bytes) {
            editline.replaceAccepted(String(decoding: bytes, as: UTF8.self), with: concealed)
        }
        return input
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
        // After a stop too: the shell gets SIGWINCH while this program is not in the foreground.
        editline.resize()
    }
}
