import Files
import LineEditor
import Redux

/// Runs an app at the prompt. No error ends it, short of losing stdout.
@MainActor
final class PromptRunner {
    private let interpreter: Interpreter
    private let editor: LineEditor
    private let printer: Printer
    private let theme = Theme(of: .standardInput)
    /// `nil` once it has proved unusable, which costs only the history.
    private var historyFile: HistoryFile?

    init(app: AnyApp, settings: RunSettings, printer: Printer) throws {
        self.printer = printer
        let host = Host(for: .prompt, printer: printer)
        interpreter = try Interpreter(app: app, settings: settings, host: host)
        historyFile = PrivateFile(stateFile: app.historyFile).map(HistoryFile.init)
        // If it cannot be read, the first attempt to add to it says so.
        let history = (try? historyFile?.load()) ?? []
        guard let editor = LineEditor(history: history, canMoveCursor: theme.canMoveCursor) else {
            throw ConsoleError("cannot use the terminal; pipe a script in instead")
        }
        self.editor = editor
    }

    func run() async -> ExitStatus {
        let grammar = interpreter.grammar
        editor.prompt = { [unowned self] in prompt }
        editor.complete = grammar.completion
        editor.list = { [unowned self] in show("\($0.joined(separator: "  "))") }
        editor.conceal = { line in
            grammar.disclosure(of: line).flatMap {
                $0.holdsSecret ? $0.text.replacing("\t", with: " ").escaped : nil
            }
        }
        editor.mayYank = { line in
            grammar.disclosure(of: line).map { !$0.text.isEmpty && !$0.holdsSecret } ?? false
        }
        printer.willWrite = editor.makeRoom
        if !printer.isQuiet { interpreter.launch.greeting.forEach(show) }
        interpreter.startTranscript()

        while printer.status == .success, await takeInput() {}
        editor.close()
        await interpreter.finish()
        return .success
    }

    private var prompt: Prompt {
        var (label, tint) = interpreter.app.prompt(interpreter.visibleState)
        if let past = interpreter.past {
            (label, tint) = ("step \(past.number): \(label)", .magenta)
        }
        return Prompt(label + ">", color: theme.hasColor ? tint.escape : nil)
    }

    /// Returns whether to go on.
    private func takeInput() async -> Bool {
        // So that the prompt is drawn after what the last line caused at once.
        if interpreter.canSkipTime { await interpreter.wait(.zero) }
        interpreter.checkRules()
        switch await editor.readLine() {
        case .endOfInput:
            return false
        case .interrupt(let wasEmpty):
            guard wasEmpty else { break }
            if let line = interpreter.interruption {
                return await run(Array(line.utf8), isTyped: false)
            }
            show("\("To leave, type quit or press Ctrl-D.", .dim)")
        case .line(let line):
            return await run(line, isTyped: true)
        }
        return true
    }

    /// Returns whether to go on.
    private func run(_ input: [UInt8], isTyped: Bool) async -> Bool {
        do {
            var line = input
            do { try LineReader.validate(line) } catch {
                line = try interpreter.grammar.salvage(error)
            }
            guard let invocation = try await askForSecrets(in: interpreter.parse(line)) else {
                return true
            }
            let sequel = try interpreter.performAndTranscribe(invocation)
            // Not before: a line that fails may hold a password in the wrong place.
            if isTyped { remember(line) }
            switch sequel {
            case .nothing: break
            case .quit: return false
            case .wait(let duration) where interpreter.canSkipTime: await interpreter.wait(duration)
            case .wait(let duration):
                await editor.interruptibly { await self.interpreter.wait(duration) }
            }
        } catch {
            interpreter.report(error)
        }
        return true
    }

    /// `nil` if the person gives up.
    private func askForSecrets(in invocation: Invocation?) async throws -> Invocation? {
        guard var invocation else { return nil }
        while let place = invocation.missingSecret {
            let (command, parameter) = (invocation.command, invocation.command.parameters[place])
            let label = command.parameters.count == 1 ? command.name : parameter.name
            guard
                case .line(let bytes) = await editor.readSecret(
                    prompt: Prompt("\(label) (hidden):"))
            else { return nil }
            try LineReader.validate(bytes)
            let secret = String(decoding: bytes, as: UTF8.self)
            try parameter.check(secret)
            invocation.texts[place] = secret
        }
        return invocation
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
