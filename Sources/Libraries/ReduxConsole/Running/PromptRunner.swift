import Files
import LineEditor
import Redux

/// Runs an app at the prompt. No error ends it, short of losing stdout.
@MainActor
final class PromptRunner<State: Equatable, Action: Equatable & Sendable> {
    private let interpreter: Interpreter<State, Action>
    private let editor: LineEditor
    private let printer: Printer
    private let pacer: Pacer
    private let theme = Theme(of: .standardInput)
    /// It is `nil` once it has proved unusable, which costs only the history.
    private var historyFile: HistoryFile?

    init(app: ConsoleApp<State, Action>, settings: RunSettings, printer: Printer) throws {
        self.printer = printer
        interpreter = try Interpreter(
            app, settings: settings, context: RunContext(for: .prompt, printer: printer))
        pacer = Pacer(interpreter.context.skippableClock)
        printer.theme.isInteractive = printer.theme.columns != nil && !printer.isJSON
        historyFile = PrivateFile(stateFile: app.historyFile).map(HistoryFile.init)
        // If the history cannot be read, the first attempt to add to it says so.
        let history = (try? historyFile?.load()) ?? []
        guard
            let editor = LineEditor(
                program: app.name, history: history, canMoveCursor: theme.canMoveCursor)
        else {
            throw ConsoleError("cannot use the terminal; pipe a script in instead")
        }
        self.editor = editor
    }

    func run() async -> ExitStatus {
        let grammar = interpreter.grammar
        editor.prompt = { [unowned self] in prompt }
        editor.complete = grammar.completion
        editor.list = { [unowned self] in show("\($0.joined(separator: "  "))") }
        editor.isFreeOfSecrets = { text in
            grammar.parse(InputLine(text)).map { !$0.redactedText.isEmpty && !$0.holdsSecret }
                ?? false
        }
        printer.willWrite = editor.makeRoom
        if !printer.isQuiet { interpreter.run.greeting.forEach(show) }
        let launchTime = interpreter.clock.now
        interpreter.start()
        interpreter.transcript = Transcript(start: interpreter.doesTimeMatter ? launchTime : nil)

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
        let grammar = interpreter.grammar
        let input = await pacer.keepTime {
            await editor.readLine {
                (text: $0.text, line: grammar.parse($0))
            } maskedText: {
                guard let line = $0.line, line.holdsSecret else { return nil }
                return line.redactedText.replacing("\t", with: " ").escaped
            }
        }
        switch input {
        case .line((let text, let line?)):
            return await run(line, typedAs: text)
        case .interrupt(wasEmpty: true):
            if let line = interruptionLine { return await run(line, typedAs: nil) }
            show("\("To leave, type quit or press Ctrl-D.", .dim)")
            return true
        case .line, .interrupt:
            return true
        case .endOfInput:
            return false
        }
    }

    /// Returns whether to go on.
    private func run(_ line: ParsedLine, typedAs text: String?) async -> Bool {
        do {
            guard let invocation = try await askForSecrets(in: line.invocation.get()) else {
                return true
            }
            let next = try interpreter.perform(invocation)
            try await take(next)
            if text != nil, line.isMemorable { remember(line.redactedText) }
            if case .quit = next { return false }
        } catch {
            interpreter.report(error)
            // A line that fails never reaches the file, but Up can bring it back to be mended.
            if let text, interpreter.grammar.isSafeToRecall(text) { editor.remember(text) }
        }
        return true
    }

    private func take(_ step: Command.NextStep) async throws {
        switch step {
        case .proceed, .quit:
            break
        case .clearScreen:
            editor.clearScreen()
        case .wait(let duration) where interpreter.context.canSkipTime:
            await interpreter.wait(duration)
        case .wait(let duration):
            try await editor.interruptibly { await self.interpreter.wait(duration) }
        case .source(let path):
            try await editor.interruptibly {
                try await ScriptRunner.source(path, in: self.interpreter)
            }
        case .save(let path):
            try await editor.interruptibly { try await self.interpreter.save(to: path) }
        }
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
            let input = await pacer.keepTime {
                await editor.readSecret(prompt: Prompt("\(label) (hidden):"))
            }
            guard case .line(let line) = input else { return nil }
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
        editor.show(String(line.rendered(for: theme).dropLast()))
    }
}
