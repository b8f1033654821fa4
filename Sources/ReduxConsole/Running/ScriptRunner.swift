import Files
import LineEditor

/// Runs scripts, each in a fresh app.
@MainActor
struct ScriptRunner {
    private enum Pause {
        case time(Duration)
        case input
    }

    let app: AnyApp
    let settings: RunSettings
    let printer: Printer

    func run() async throws -> ExitStatus {
        let paths = settings.scripts.isEmpty ? ["-"] : settings.scripts
        var statuses: [ExitStatus] = []
        var report = try settings.reportPath.map { try JUnitReport(path: $0, suite: app.name) }
        for path in paths {
            let (host, start) = (Host(for: .script, printer: printer), ContinuousClock.now)
            let name = path == "-" ? "stdin" : path
            try report?.willRun(name)
            do {
                if printer.status == .success { try await run(File.operand(path), host: host) }
            } catch {
                host.report(error)
            }
            statuses.append(host.status)
            let cutShort =
                printer.status == .success
                ? [] : ["stdout failed, so the script did not run to its end"]
            report?.add(
                script: name, status: max(host.status, printer.status),
                time: start.duration(to: .now), errors: host.errors + cutShort)
        }
        try report?.write()
        if paths.count > 1 {
            let passed = statuses.count { $0 == .success }
            printer.summary(passed: passed, failed: statuses.count - passed)
        }
        return statuses.max() ?? .success
    }

    private func run(_ script: File, host: Host) async throws {
        let interpreter = try Interpreter(app: app, settings: settings, host: host)
        var reader = LineReader { () throws(FileError) in
            printer.flush()
            return try script.read()
        }
        interpreter.start()
        await awaitAnswers(interpreter)
        host.scriptName = script.name

        while let pause = runLines(of: script, from: &reader, in: interpreter) {
            switch pause {
            case .time(let duration): await interpreter.wait(duration)
            case .input: await script.readable()
            }
            await awaitAnswers(interpreter)
        }
        await interpreter.finish()
    }

    /// Runs lines until there is something to wait for; `nil` at the script's end. It is
    /// synchronous because most lines need no wait.
    private func runLines(
        of script: File, from reader: inout LineReader, in interpreter: Interpreter
    ) -> Pause? {
        let (host, clock, grammar) = (interpreter.host, interpreter.clock, interpreter.grammar)
        while printer.status == .success {
            interpreter.checkRules()
            guard host.status == .success || settings.keepsGoing else { break }
            if Signals.isExitPending {
                printer.flush()
                // In real time the vital work goes on by itself, and ends the program when it is done.
                if !clock.isVirtual { return .time(.seconds(1)) }
            }
            // In real time, timers must go on firing while the next line is on its way.
            if !clock.isVirtual, !reader.hasWholeLine, !script.isReadable() { return .input }
            host.lineNumber = reader.lineNumber + 1
            var isReading = true
            do {
                guard let line = try nextLine(from: &reader, grammar: grammar) else { break }
                isReading = false
                if settings.echoes, let disclosure = grammar.disclosure(of: line) {
                    printer.echo(disclosure.text)
                }
                guard let invocation = try interpreter.parse(line) else { continue }
                if let place = invocation.missingSecret {
                    let secret = invocation.command.parameters[place].placeholder
                    throw ConsoleError(
                        "\(invocation.command.name): \(secret) is missing; only the prompt can ask for it"
                    )
                }
                switch try invocation.perform() {
                case .nothing: break
                case .wait(let duration): return .time(duration)
                case .quit:
                    if reader.hasExpectationLeft(in: script) {
                        host.warn("`quit` skips an `expect`")
                    }
                    return nil
                }
            } catch {
                interpreter.report(error)
                // A script that cannot be read ends, even with `--keep-going`.
                if isReading, error is FileError { break }
            }
            return .time(.zero)
        }
        return nil
    }

    private func nextLine(from reader: inout LineReader, grammar: Grammar) throws -> [UInt8]? {
        do { return try reader.next() } catch { return try grammar.salvage(error) }
    }

    /// Waits until every request is answered, timed out or held. Timers that fall due meanwhile
    /// fire, but none is waited for.
    private func awaitAnswers(_ interpreter: Interpreter) async {
        let clock = interpreter.clock
        await clock.fireTimers { due in
            due <= clock.now || (interpreter.awaitsAnswers && interpreter.host.isAnswerOnItsWay)
        }
    }
}

extension LineReader {
    /// Looks through the input that has arrived, and never waits for more.
    fileprivate mutating func hasExpectationLeft(in script: File) -> Bool {
        // A pipe may never run dry.
        var readsLeft = script.isRegular ? Int.max : 16
        read = { () throws(FileError) in
            readsLeft -= 1
            return readsLeft >= 0 && script.isReadable() ? try script.read() : []
        }
        while true {
            do {
                guard let line = try next() else { return false }
                var scanner = Scanner(line)
                if scanner.take(word: Array("expect".utf8)) { return true }
            } catch {
                if error is FileError { return false }
            }
        }
    }
}
