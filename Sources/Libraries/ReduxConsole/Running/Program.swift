import Files
import Foundation
import LineEditor
import ReduxSupport

extension ConsoleApp {
    /// Runs the program with the process's arguments, and exits. Call it from synchronous code.
    public func main() -> Never {
        File.reserveStandardDescriptors()
        Signals.install()
        Task {
            let arguments = Array(CommandLine.arguments.dropFirst())
            await Signals.exit(run(arguments, printer: Printer(program: name)).rawValue)
        }
        // The line editor needs the run loop, and signals need a main thread that stays.
        while true { RunLoop.main.run() }
    }

    func run(_ arguments: [String], printer: Printer) async -> ExitStatus {
        await Program(app: self, printer: printer).run(arguments)
    }
}

/// Reads the command line, and starts what it asks for.
@MainActor
private final class Program<State: Equatable, Action: Equatable & Sendable> {
    private var app: ConsoleApp<State, Action>
    private let printer: Printer

    init(app: ConsoleApp<State, Action>, printer: Printer) {
        self.app = app
        self.printer = printer
    }

    func run(_ arguments: [String]) async -> ExitStatus {
        var subcommands: [Subcommand] = []
        var status: ExitStatus
        do {
            app = try app.validated()
            subcommands = [replay, ExploreCommand(app: app, printer: printer).subcommand]
            status = try await start(arguments.map { $0 == "-h" ? "--help" : $0 }, subcommands)
        } catch {
            let failure = ConsoleError(error)
            let topic = subcommands.first { $0.name == arguments.first }.map { " " + $0.name } ?? ""
            let hint = failure.status == .badOptions ? " (see `\(app.name)\(topic) --help`)" : ""
            printer.error(failure.description + hint)
            if let path = RunSettings.reportPath(in: arguments) {
                JUnitReport.replaceEarlierReport(at: path, suite: app.name, by: failure)
            }
            status = failure.status
        }
        printer.flush()
        return max(status, printer.status)
    }

    private func start(_ arguments: [String], _ subcommands: [Subcommand]) async throws
        -> ExitStatus
    {
        let settings = RunSettings()
        let rest = arguments.drop { $0 == "-q" || $0 == "--quiet" }
        if let subcommand = subcommands.first(where: { $0.name == rest.first }) {
            printer.isQuiet = rest.count < arguments.count
            guard arguments.contains("--help") else {
                return try await subcommand.run(
                    subcommand.options.parse(Array(rest.dropFirst())).operands)
            }
            printer.show(
                ["Usage: \(app.name) \(subcommand.usage)", "\(subcommand.summary).", ""]
                    + subcommand.options.help)
            return .success
        }
        // The help is made before any option is applied, so that looking at the app touches nothing.
        let help = arguments.contains("--help") ? try help(subcommands) : []
        try settings.read(arguments, appOptions: app.options)
        printer.isJSON = settings.isJSON
        printer.isQuiet = settings.isQuiet
        if settings.showsHelp || settings.showsVersion {
            printer.show(settings.showsHelp ? help : ["\(app.name) \(app.version)"])
            return .success
        }
        if let misplaced = subcommands.first(where: { $0.name == settings.scripts.first }) {
            throw ConsoleError.usage(
                "`\(misplaced.name)` must come first; as a script, write ./\(misplaced.name)")
        }
        do { try app.checkOptions(settings.scripts.count) } catch {
            throw ConsoleError.usage("\(error)")
        }
        try settings.validate()
        if settings.scripts.isEmpty, File.standardInput.isTerminal {
            guard settings.reportPath == nil else {
                throw ConsoleError.usage("--junit needs a script")
            }
            return try await PromptRunner(app: app, settings: settings, printer: printer).run()
        }
        return try await runScripts(settings: settings)
    }

    /// Runs each script in a fresh app.
    private func runScripts(settings: RunSettings) async throws -> ExitStatus {
        let paths = settings.scripts.isEmpty ? ["-"] : settings.scripts
        var statuses: [ExitStatus] = []
        var report = try settings.reportPath.map { try JUnitReport(path: $0, suite: app.name) }
        for path in paths {
            let name = path == "-" ? "stdin" : path
            let context = RunContext(for: .script, printer: printer)
            let start = ContinuousClock.now
            try report?.willRun(name)
            if printer.status == .success {
                await runScript(at: path, settings: settings, context: context)
            }
            statuses.append(context.status)
            let cutShort =
                printer.status == .success
                ? [] : ["stdout failed, so the script did not run to its end"]
            report?.add(
                script: name, status: max(context.status, printer.status),
                time: start.duration(to: .now),
                errors: context.errors + cutShort)
        }
        try report?.write()
        if paths.count > 1 {
            let passed = statuses.count { $0 == .success }
            printer.summary(passed: passed, failed: statuses.count - passed)
        }
        return statuses.max() ?? .success
    }

    private func runScript(at path: String, settings: RunSettings, context: RunContext) async {
        do {
            let script = try File.operand(path)
            let interpreter = try Interpreter(app, settings: settings, context: context)
            interpreter.start()
            await ScriptRunner(script, in: interpreter).run()
            await interpreter.finish()
        } catch {
            context.report(error)
        }
    }

    private var replay: Subcommand {
        let quiet = Option("--quiet", "Print only warnings and errors") {
            self.printer.isQuiet = true
        }
        return Subcommand(
            name: "replay", operands: "FILE", summary: "Check a recording against the reducer",
            options: [quiet.shortened(to: "-q")]
        ) { [self] operands in
            guard operands.count == 1 else { throw ConsoleError.usage("replay takes one FILE") }
            let file = try File.operand(operands[0])
            let reader = LineReader(file, limit: RecordingFormat.lineLimit)
            var replay = Replay(reader, of: app, name: file.name, printer: printer)
            return replay.run()
        }
    }

    private func help(_ subcommands: [Subcommand]) throws -> [Line] {
        let forms =
            [
                ("[OPTIONS]", "Open a prompt, or run the script on stdin"),
                ("[OPTIONS] SCRIPT...", "Run each script in a fresh app"),
            ]
            + subcommands.map { ($0.usage, $0.summary) }
        let sample = try Interpreter(app, context: RunContext(for: .inspection, printer: printer))
        let sections: [(title: String, rows: [Line])] = [
            ("Usage", Line.table(forms.map { ("\(app.name) \($0)", $1) })),
            ("Options", RunSettings().options(adding: app.options).help),
            ("Commands", sample.grammar.help),
        ]
        let codes =
            "Exit codes: 0 done, 1 check failed, 2 bad input, 64 bad options, 130 interrupted."
        return ["\(app.summary)"]
            + sections.flatMap { ["", "\($0.title + ":", .bold)"] + $0.rows }
            + ["", "\(codes)"]
    }
}

/// A first argument that does something other than run the app.
struct Subcommand {
    let name: String
    let operands: String
    let summary: String
    let options: [Option]
    let run: @MainActor (_ operands: [String]) async throws -> ExitStatus

    var usage: String { "\(name) \(operands)" }
}

extension File {
    /// The file that an operand names; `-` is standard input.
    static func operand(_ path: String) throws(FileError) -> File {
        path == "-" ? .standardInput : try File(reading: path)
    }
}
