import Files
import LineEditor
import ReduxSupport

/// Runs the lines of one script in an app.
@MainActor
final class ScriptRunner<State: Equatable, Action: Equatable & Sendable> {
    private let script: File
    private let interpreter: Interpreter<State, Action>
    private let context: RunContext
    private var reader: LineReader
    /// The errors from before this script, which do not stop it.
    private let earlierErrorCount: Int

    init(_ script: File, in interpreter: Interpreter<State, Action>, earlierErrorCount: Int = 0) {
        self.script = script
        self.earlierErrorCount = earlierErrorCount
        self.interpreter = interpreter
        context = interpreter.context
        // Another program may be waiting for the output before it sends the next line.
        reader = LineReader { [printer = context.printer] () throws(FileError) in
            printer.flush()
            return try script.read()
        }
    }

    /// Runs a script in an app that is already under way. `autowait` starts on, as in any script.
    static func source(_ path: String, in interpreter: Interpreter<State, Action>) async throws {
        let context = interpreter.context
        // Waiting for a pipe would block the thread that listens for Ctrl-C.
        if context.purpose == .prompt, try Path(path).isSpecialFile {
            throw FileError(.read, path, reason: "at the prompt, `source` needs a regular file")
        }
        let script = try File(reading: path)
        guard !context.scripts.contains(where: { script.isSameFile(as: $0.file) }) else {
            throw ConsoleError("source: \(path) is running already, so it would source itself")
        }
        let outerSetting = exchange(&interpreter.awaitsAnswers, with: true)
        await ScriptRunner(script, in: interpreter, earlierErrorCount: context.errorCount).run()
        context.scripts.removeLast()
        interpreter.awaitsAnswers = outerSetting
    }

    /// The script stays on the context afterwards, so that a late error still names it.
    func run() async {
        await awaitAnswers()
        context.scripts.append((script, 0))
        while await waitForLine(), let line = readLine() {
            guard let parsed = interpreter.grammar.parse(line) else { continue }
            if interpreter.settings.echoes, line.problem == nil || parsed.isValid {
                context.printer.echo(parsed.redactedText)
            }
            switch perform(parsed) {
            case .quit:
                if hasExpectationLeft() { context.warn("`quit` skips an `expect`") }
                return
            case .wait(let duration):
                await interpreter.wait(duration)
            case .source(let path):
                do { try await Self.source(path, in: interpreter) } catch { context.report(error) }
            case .save:
                context.report(ConsoleError("save: only the prompt can save what was typed"))
                continue
            case .clearScreen:
                continue
            case .proceed where !context.clock.isVirtual:
                // This lets the timers that are due fire before the next line.
                await interpreter.wait(.zero)
            case .proceed:
                // A line that started no work has no answers to wait for.
                if context.clock.busyEffects.isIdle { continue }
            }
            await awaitAnswers()
        }
    }

    /// Returns when the next line can be read, with whether the script is to go on.
    private func waitForLine() async -> Bool {
        while context.printer.status == .success, !Task.isCancelled {
            interpreter.checkRules()
            let keepsGoing = interpreter.settings.keepsGoing && context.purpose != .prompt
            guard context.errorCount == earlierErrorCount || keepsGoing else { break }
            if Signals.isExitPending { context.printer.flush() }
            if context.clock.isVirtual { return true }
            if Signals.isExitPending {
                // In real time the vital work goes on by itself, and then ends the program.
                await interpreter.wait(.seconds(1))
            } else if reader.hasWholeLine || script.isReadable() {
                return true
            } else {
                // In real time, timers must go on firing while the next line is on its way.
                await script.readable()
            }
            await awaitAnswers()
        }
        return false
    }

    /// A script that cannot be read ends, even with `--keep-going`.
    private func readLine() -> InputLine? {
        context.scripts[context.scripts.count - 1].lineNumber = reader.lineNumber + 1
        do {
            return try reader.next()
        } catch {
            context.report(error)
            return nil
        }
    }

    private func perform(_ line: ParsedLine) -> Command.NextStep {
        do {
            let invocation = try line.invocation.get()
            if let index = invocation.missingSecret {
                let command = invocation.command
                throw ConsoleError(
                    "\(command.name): \(command.parameters[index].placeholder) is missing; only the prompt can ask for it"
                )
            }
            return try interpreter.perform(invocation)
        } catch {
            interpreter.report(error)
            return .proceed
        }
    }

    /// Waits until every request is answered, timed out or held. Timers that fall due meanwhile
    /// fire, but none is waited for.
    private func awaitAnswers() async {
        await context.clock.fireTimers { due in
            context.clock.isVirtual && due <= context.clock.now
                || (interpreter.awaitsAnswers && context.fakes.contains { $0.isAnswerOnItsWay })
        }
    }

    /// Looks through the input that has arrived, and never waits for more.
    private func hasExpectationLeft() -> Bool {
        // A pipe may never run dry.
        var readsLeft = script.isRegular ? Int.max : 16
        reader.read = { [script] () throws(FileError) in
            readsLeft -= 1
            return readsLeft >= 0 && script.isReadable() ? try script.read() : []
        }
        while let line = try? reader.next() {
            var scanner = Scanner(line.text)
            if scanner.takeWord().lowercased() == "expect" { return true }
        }
        return false
    }
}
