import Files
import LineEditor
import Redux

/// Runs an app at the prompt. No error ends it, short of losing stdout.
@MainActor
final class PromptRunner<State: Equatable, Action: Equatable & Sendable> {
    private let interpreter: Interpreter<State, Action>
    private let editor: LineEditor
    private let printer: Printer
    private let theme = Theme(of: .standardInput)
    /// It is `nil` once it has proved unusable, which costs only the history.
    private var historyFile: HistoryFile?

    init(app: ConsoleApp<State, Action>, settings: RunSettings, printer: Printer) throws {
        self.printer = printer
        interpreter = try Interpreter(
            app, settings: settings, context: RunContext(for: .prompt, printer: printer))
        historyFile = PrivateFile(stateFile: app.historyFile).map(HistoryFile.init)
        // If the history cannot be read, the first attempt to add to it says so.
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
        editor.mayYank = { text in
            grammar.parse(InputLine(text)).map { !$0.redactedText.isEmpty && !$0.holdsSecret }
                ?? false
        }
        printer.willWrite = editor.makeRoom
        if !printer.isQuiet { interpreter.run.greeting.forEach(show) }
        let launchTime = interpreter.clock.now
        interpreter.start()
        interpreter.beginTranscript(launchedAt: launchTime)

        while printer.status == .success, await takeInput() {}
        editor.close()
        await interpreter.finish()
        return .success
    }

    private var prompt: Prompt {
        let (label, tint) = interpreter.app.prompt(interpreter.visibleState)
        guard let past = interpreter.past else {
            return Prompt("\(label)>", color: theme.hasColor ? tint.escape : nil)
        }
        return Prompt(
            "step \(past.number): \(label)>", color: theme.hasColor ? Tint.magenta.escape : nil)
    }

    /// Reads one line and runs it. Returns whether to go on.
    private func takeInput() async -> Bool {
        // The prompt should be drawn after all that the last line caused at once.
        if interpreter.context.canSkipTime { await interpreter.wait(.zero) }
        interpreter.checkRules()
        let input = await editor.readLine(parse: interpreter.grammar.parse) { line in
            line.flatMap {
                $0.holdsSecret ? $0.redactedText.replacing("\t", with: " ").escaped : nil
            }
        }
        switch input {
        case .line(let line?):
            return await run(line, isTyped: true)
        case .interrupt(wasEmpty: true):
            if let line = interruptionLine { return await run(line, isTyped: false) }
            show("\("To leave, type quit or press Ctrl-D.", .dim)")
            return true
        case .line(nil), .interrupt:
            return true
        case .endOfInput:
            return false
        }
    }

    /// Returns whether to go on.
    private func run(_ line: ParsedLine, isTyped: Bool) async -> Bool {
        do {
            guard let invocation = try await askForSecrets(in: line.invocation.get()) else {
                return true
            }
            let next = try interpreter.perform(invocation)
            // A line that fails is not kept, since it may hold a password in the wrong place.
            if isTyped, line.isMemorable { remember(line.redactedText) }
            switch next {
            case .proceed: break
            case .quit: return false
            case .wait(let duration) where interpreter.context.canSkipTime:
                await interpreter.wait(duration)
            case .wait(let duration):
                await editor.interruptibly { await self.interpreter.wait(duration) }
            }
        } catch {
            interpreter.report(error)
        }
        return true
    }

    /// The line that Ctrl-C stands for, if it applies just now.
    private var interruptionLine: ParsedLine? {
        guard let action = interpreter.app.interruption,
            let encoded = try? interpreter.app.actions.encode(action), let line = encoded.line,
            (try? encoded.row.typing?.refusal?(interpreter.state, encoded.texts)) == nil
        else { return nil }
        return interpreter.grammar.parse(InputLine(line))
    }

    /// Returns `nil` if the person gives up.
    private func askForSecrets(in invocation: Invocation) async throws -> Invocation? {
        var invocation = invocation
        let command = invocation.command
        while let index = invocation.missingSecret {
            let parameter = command.parameters[index]
            let label = command.parameters.count == 1 ? command.name : parameter.name
            guard
                case .line(let line) = await editor.readSecret(prompt: Prompt("\(label) (hidden):"))
            else { return nil }
            try parameter.check(line.validText())
            invocation.texts[index] = line.text
        }
        return invocation
    }

    private func remember(_ line: String) {
        editor.remember(line)
        do {
            try historyFile?.append(line)
        } catch {
            historyFile = nil
            printer.warning("history will not be saved: \(error)")
        }
    }

    private func show(_ line: Line) {
        editor.show(String(line.wrapping().rendered(for: theme).dropLast()))
    }
}
