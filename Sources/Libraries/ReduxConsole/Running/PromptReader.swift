import Files
import LineEditor
import Redux

/// Waits for what a person types, and keeps the history.
///
/// While it waits, and only then, it moves a virtual clock with real time. So a session at the
/// prompt is exactly a script with `wait` lines, and `save` can write that script.
@MainActor
final class PromptReader {
    /// The longest that the clock stands still, since a listener may read it at any time.
    private static let longestPause: Duration = .milliseconds(100)

    let editor: LineEditor
    private let grammar: Grammar
    private let clock: EffectClock
    private let printer: Printer
    private let theme = Theme(of: .standardInput)
    /// It is `nil` once it has proved unusable, which costs only the history.
    private var historyFile: HistoryFile?
    /// The real time that the clock has caught up with.
    private var lastCatchUp = ContinuousClock.now

    init(
        program: String, historyFile name: String, grammar: Grammar, clock: EffectClock,
        printer: Printer
    ) throws {
        self.grammar = grammar
        self.clock = clock
        self.printer = printer
        historyFile = PrivateFile(stateFile: name).map(HistoryFile.init)
        // If the history cannot be read, the first attempt to add to it says so.
        let history = (try? historyFile?.load()) ?? []
        guard
            let editor = LineEditor(
                program: program, history: history, canMoveCursor: theme.canMoveCursor)
        else {
            throw ConsoleError("cannot use the terminal; pipe a script in instead")
        }
        self.editor = editor
        editor.complete = grammar.completion
        editor.list = { [unowned self] in show("\($0.joined(separator: "  "))") }
        editor.startsSecret = grammar.startsSecret
        editor.replacement = { typed in
            guard let line = grammar.parse(typed),
                line.holdsSecret || !line.isValid && !grammar.isSafeToRecall(typed.text)
            else { return nil }
            return line.redactedText.replacing("\t", with: " ").escaped
        }
        printer.willWrite = editor.makeRoom
    }

    /// `label` is asked again whenever the app has done something.
    func readLine(label: @escaping () -> (text: String, tint: Tint)) async -> LineInput {
        editor.prompt = { [theme] in
            let (text, tint) = label()
            return Prompt(text + ">", color: theme.hasColor ? tint.escape : nil)
        }
        return await keepingTime(during: editor.readLine)
    }

    /// Asks for each secret that a line left out. Returns `nil` if the person gives up.
    func askForSecrets(in invocation: Invocation) async throws -> Invocation? {
        var invocation = invocation
        let command = invocation.command
        while let index = invocation.missingSecret {
            let parameter = command.parameters[index]
            let label = command.parameters.count == 1 ? command.name : parameter.name
            let input = await keepingTime {
                await editor.readSecret(prompt: Prompt("\(label) (hidden):"))
            }
            guard case .line(let line) = input else { return nil }
            try parameter.check(line.validText())
            invocation.texts[index] = line.text
        }
        return invocation
    }

    func remember(_ line: String) {
        editor.remember(line)
        do {
            try historyFile?.append(line)
        } catch {
            historyFile = nil
            printer.warning("history will not be saved: \(error)")
        }
    }

    /// Prints a line on the terminal, wherever stdout goes.
    func show(_ line: Line) {
        editor.show(String(line.rendered(for: theme).dropLast()))
    }

    /// Fires timers as they fall due, for as long as `read` takes.
    private func keepingTime<Value>(during read: () async -> Value) async -> Value {
        let ticker = Task {
            while clock.isVirtual {
                let pause = min(clock.nextDelay ?? Self.longestPause, Self.longestPause)
                try await Task.sleep(for: max(pause, .milliseconds(1)))
                // A task of its own is not cancelled half-way, which would lose time.
                await Task { await catchUp() }.value
            }
        }
        let value = await read()
        ticker.cancel()
        _ = await ticker.result
        await catchUp()
        return value
    }

    private func catchUp() async {
        guard clock.isVirtual else { return }
        // Whole milliseconds keep the saved `wait` lines short.
        let elapsed = Duration.milliseconds(lastCatchUp.duration(to: .now).wholeMilliseconds)
        lastCatchUp += elapsed
        await clock.advance(by: elapsed)
    }
}
