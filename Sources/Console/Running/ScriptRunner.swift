import Files

/// Runs scripts, each in a fresh app.
@MainActor
package struct ScriptRunner<App: ConsoleApp> {
    private let settings: RunSettings<App.Settings>
    private let printer: Printer
    private let grammar: Grammar<Instruction<App>> = App.grammar

    init(settings: RunSettings<App.Settings>, printer: Printer) {
        self.settings = settings
        self.printer = printer
    }

    func run(_ paths: [String]) async -> ExitStatus {
        var statuses: [ExitStatus] = []
        for path in paths where printer.status == .success {
            let host = Host(isInteractive: false, printer: printer)
            do {
                try await run(File.operand(path), host: host)
            } catch {
                host.location = nil
                host.report(error)
            }
            statuses.append(host.status)
        }
        if paths.count > 1 {
            let passed = statuses.count { $0 == .success }
            printer.summary(passed: passed, failed: statuses.count - passed)
        }
        return statuses.max() ?? .success
    }

    private func run(_ script: File, host: Host) async throws {
        let interpreter = try Interpreter(settings: settings, grammar: grammar, host: host)
        var reader = LineReader { () throws(FileError) in
            printer.flush()
            return try script.read()
        }
        let clock = interpreter.store.clock
        interpreter.launch()
        await awaitAnswers(interpreter)

        var hasEnded = false
        while !hasEnded, printer.status == .success, host.status == .success || settings.keepsGoing
        {
            host.location = (script.name, reader.lineNumber + 1)
            do {
                guard let line = try nextLine(from: &reader, hasEnded: &hasEnded) else { break }
                // Real time has passed while the line was on its way.
                if !clock.isVirtual { await clock.advance(by: .zero) }
                if settings.echoes, let disclosure = grammar.disclosure(of: line) {
                    printer.echo(disclosure.text)
                }
                switch try interpreter.execute(line) {
                case .nothing: break
                case .wait(let duration): await interpreter.wait(duration)
                case .quit: hasEnded = true
                case .ask(let label, _):
                    throw Failure("\(label): TEXT is missing; only the prompt can ask for it")
                }
            } catch {
                host.report(error)
            }
            if !clock.turns.isIdle || interpreter.app.isAnswerOnItsWay {
                await awaitAnswers(interpreter)
            }
            if Interruption.isPending { printer.flush() }
        }
        await interpreter.finish()
    }

    /// A script that cannot be read ends, even with `--keep-going`.
    private func nextLine(from reader: inout LineReader, hasEnded: inout Bool) throws -> [UInt8]? {
        do {
            return try reader.next()
        } catch let error as FileError {
            hasEnded = true
            throw error
        }
    }

    /// Waits until every request is answered, timed out or held. Timers that fall due meanwhile
    /// fire, but none is waited for.
    private func awaitAnswers(_ interpreter: Interpreter<App>) async {
        let clock = interpreter.store.clock
        await clock.settle()
        while interpreter.app.isAnswerOnItsWay, let delay = clock.nextDelay {
            await clock.advance(by: delay)
        }
    }
}
