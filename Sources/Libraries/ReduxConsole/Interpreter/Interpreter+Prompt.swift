import Files
import LineEditor

/// The prompt. No error ends it, short of losing stdout.
extension Interpreter {
    func runPrompt() async throws {
        printer.theme.isInteractive = printer.theme.columns != nil && !printer.isJSON
        let reader = try PromptReader(
            program: app.name, historyFile: app.historyFile, grammar: grammar, clock: clock,
            printer: printer)
        let greeting = run.greeting ?? run.backend?.greeting ?? ["`help` lists every command."]
        if !printer.isQuiet { greeting.forEach(reader.show) }
        let launchTime = clock.now
        start()
        transcript = Transcript(start: doesTimeMatter ? launchTime : nil)
        while printer.status == .success, await takeLine(from: reader) {}
        reader.editor.close()
        await finish()
    }

    /// Reads one line and runs it. Returns whether to go on.
    private func takeLine(from reader: PromptReader) async -> Bool {
        // The prompt should be drawn after all that the last line caused at once.
        if canSkipTime { await wait(.zero) }
        checkRules()
        switch await reader.readLine(label: { self.label }) {
        case .line(let typed):
            printer.reported.warnings = []
            guard let line = grammar.parse(typed) else { return true }
            return await run(line, typedAs: typed.text, reader: reader)
        case .interrupt(wasEmpty: true):
            if let line = interruptionLine { return await run(line, typedAs: nil, reader: reader) }
            reader.show("\("To leave, type quit or press Ctrl-D.", .dim)")
            return true
        case .interrupt:
            return true
        case .endOfInput:
            return false
        }
    }

    /// Returns whether to go on.
    private func run(_ line: ParsedLine, typedAs text: String?, reader: PromptReader) async -> Bool
    {
        do {
            guard let invocation = try await reader.askForSecrets(in: line.invocation.get()) else {
                return true
            }
            switch invocation.command.meaning {
            case .clear: reader.editor.clearScreen()
            case .source, .save,
                .wait where !canSkipTime:
                try await reader.editor.interruptibly { try await self.perform(invocation) }
            default: try await perform(invocation)
            }
            if text != nil, line.isMemorable { reader.remember(line.redactedText) }
            if case .quit = invocation.command.meaning { return false }
        } catch {
            report(error)
            // A line that fails never reaches the file, but Up can bring it back to be mended.
            if let text, grammar.isSafeToRecall(text) { reader.editor.remember(text) }
        }
        return true
    }

    private var label: (text: String, tint: Tint) {
        let (text, tint) = app.prompt(visibleState)
        return history.past.map { ("step \($0.number): \(text)", .magenta) } ?? (text, tint)
    }

    /// The line that Ctrl-C stands for, if it applies just now.
    private var interruptionLine: ParsedLine? {
        guard let action = app.interruption, let encoded = try? encoder.encode(action),
            let line = encoded.line,
            (try? encoded.row.typing?.refusal?(state, encoded.texts)) == nil
        else { return nil }
        return grammar.parse(InputLine(line))
    }
}
