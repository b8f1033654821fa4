import Files
import Foundation
import LineEditor

extension ConsoleApp {
    func main(engine: Engine) -> Never {
        File.reserveStandardDescriptors()
        Signals.install()
        Task {
            let arguments = Array(CommandLine.arguments.dropFirst())
            await Signals.exit(
                run(arguments, engine: engine, printer: Printer(program: name)).rawValue)
        }
        // The line editor needs the run loop, and signals need a main thread that stays.
        while true { RunLoop.main.run() }
    }

    func run(_ arguments: [String], engine: Engine, printer: Printer) async -> ExitStatus {
        do {
            let app = try AnyApp(self, engine: engine)
            let explore = ExploreCommand(
                app: app, printer: printer, search: search ?? searchLaunchedApp)
            return await Program(app: app, explore: explore.subcommand, printer: printer).run(
                arguments)
        } catch {
            printer.error(error.description)
            return error.status
        }
    }
}

/// Reads the command line, and starts what it asks for.
@MainActor
struct Program {
    let app: AnyApp
    let explore: Subcommand
    let printer: Printer

    func run(_ arguments: [String]) async -> ExitStatus {
        let subcommands = [replay, explore]
        var status: ExitStatus
        do {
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
        if let subcommand = subcommands.first(where: { $0.name == arguments.first }) {
            guard arguments.contains("--help") else {
                return try await subcommand.run(
                    subcommand.options.parse(Array(arguments.dropFirst())).operands)
            }
            printer.show(
                ["Usage: \(app.name) \(subcommand.usage)", .prose(subcommand.summary + "."), ""]
                    + subcommand.options.help)
            return .success
        }
        // Before any option is applied, so that looking at the app touches nothing.
        let help = arguments.contains("--help") ? try help(subcommands) : []
        try settings.read(arguments, appOptions: app.options)
        (printer.isJSON, printer.isQuiet) = (settings.isJSON, settings.isQuiet)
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
        return try await ScriptRunner(app: app, settings: settings, printer: printer).run()
    }

    private var replay: Subcommand {
        let quiet = Option("--quiet", "Print only warnings and errors") { printer.isQuiet = true }
        return Subcommand(
            name: "replay", operands: "FILE", summary: "Check a recording against the reducer",
            options: [quiet.shortened(to: "-q")]
        ) { operands in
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
        let sections: [(title: String, rows: [Line])] = try [
            ("Usage", Line.table(forms.map { ("\(app.name) \($0)", $1) })),
            ("Options", RunSettings().options(adding: app.options).help),
            ("Commands", Interpreter(inspecting: app, printer: printer).grammar.help),
        ]
        let codes =
            "Exit codes: 0 done, 1 check failed, 2 bad input, 64 bad options, 130 interrupted."
        return [.prose(app.summary)]
            + sections.flatMap { ["", "\($0.title + ":", .bold)"] + $0.rows }
            + ["", .prose(codes)]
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
