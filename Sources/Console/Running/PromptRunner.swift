import Files
import LineEditor
import Redux

/// Runs an app at the prompt. No error ends it, short of losing stdout.
@MainActor
final class PromptRunner<App: ConsoleApp> {
    private let interpreter: Interpreter<App>
    private let editor: LineEditor
    private let printer: Printer
    private let theme: Theme = Theme(of: .standardInput)
    /// `nil` once it has proved unusable, which costs only the history.
    private var historyFile: HistoryFile?

    init(settings: RunSettings<App.Settings>, printer: Printer) throws {
        self.printer = printer
        let host = Host(isInteractive: true, printer: printer)
        interpreter = try Interpreter(settings: settings, grammar: App.grammar, host: host)
        historyFile = PrivateFile(stateFile: App.historyName).map(HistoryFile.init)
        // If it cannot be read, the first attempt to add to it says so.
        let history = (try? historyFile?.load()) ?? []
        guard let editor = LineEditor(history: history, canMoveCursor: theme.canMoveCursor) else {
            throw Failure("cannot use the terminal; pipe a script in instead")
        }
        self.editor = editor
    }

    func run() async -> ExitStatus {
        let grammar = interpreter.grammar
        editor.prompt = { [unowned self] in prompt }
        editor.complete = grammar.completion
        editor.conceal = { line in
            grammar.disclosure(of: line).flatMap {
                $0.holdsSecret ? $0.text.replacing("\t", with: " ").escaped : nil
            }
        }
        editor.mayYank = { line in
            grammar.disclosure(of: line).map { !$0.text.isEmpty && !$0.holdsSecret } ?? false
        }
        printer.willWrite = editor.makeRoom
        if !printer.isQuiet { interpreter.app.greeting.forEach(show) }
        interpreter.launch()

        while printer.status == .success, await takeInput() {}
        editor.close()
        await interpreter.finish()
        return .success
    }

    private var prompt: Prompt {
        var (label, tint) = App.prompt(for: interpreter.visibleState)
        if let past = interpreter.past {
            (label, tint) = ("step \(past.number): \(label)", .magenta)
        }
        return Prompt(label + ">", color: theme.hasColor ? tint.escape : nil)
    }

    /// Returns whether to go on.
    private func takeInput() async -> Bool {
        // So that the prompt is drawn after what the last line caused at once.
        if interpreter.canSkipTime { await interpreter.wait(.zero) }
        switch await editor.readLine() {
        case .endOfInput:
            return false
        case .interrupt(let wasEmpty):
            if wasEmpty, !interrupt() { show("\("To leave, type quit or press Ctrl-D.", .dim)") }
        case .line(let line):
            do {
                return try await run(line)
            } catch {
                interpreter.report(error)
            }
        }
        return true
    }

    private func run(_ typed: [UInt8]) async throws -> Bool {
        var line = typed
        do { try LineReader.validate(line) } catch { line = try interpreter.grammar.salvage(error) }
        let sequel = try interpreter.execute(line)
        // Not before: a line that fails may hold a password in the wrong place.
        remember(line)
        switch sequel {
        case .nothing:
            break
        case .quit:
            return false
        case .wait(let duration) where interpreter.canSkipTime:
            await interpreter.wait(duration)
        case .wait(let duration):
            await editor.interruptibly { await self.interpreter.wait(duration) }
        case .ask(let label, let action):
            guard
                case .line(let secret) = await editor.readSecret(
                    prompt: Prompt("\(label) (hidden):"))
            else { break }
            try LineReader.validate(secret)
            interpreter.dispatch(action(Secret(String(decoding: secret, as: UTF8.self))))
        }
        return true
    }

    /// Cancels what is running, and returns whether anything was.
    private func interrupt() -> Bool {
        guard let action = App.interruption(in: interpreter.store.state) else { return false }
        interpreter.dispatch(action)
        return true
    }

    private func remember(_ line: [UInt8]) {
        guard let disclosure = interpreter.grammar.disclosure(of: line), disclosure.isMemorable
        else { return }
        editor.remember(disclosure.text)
        do {
            try historyFile?.append(disclosure.text)
        } catch {
            historyFile = nil
            printer.warning("history will not be saved: \(error)")
        }
    }

    private func show(_ line: Line) {
        var text = TextBuffer()
        text.append(line.wrapping(), theme: theme)
        editor.show(String(text.text.dropLast()))
    }
}
