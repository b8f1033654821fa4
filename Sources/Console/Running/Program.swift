import Files
import Foundation

extension ConsoleApp {
    /// Runs the program with the process's arguments, and exits.
    package static func main() {
        File.reserveStandardDescriptors()
        Interruption.install()
        Task {
            let program = Program<Self>(printer: Printer(program: name))
            await exit(program.run(Array(CommandLine.arguments.dropFirst())).rawValue)
        }
        // The line editor needs the run loop, and signals need a main thread that stays.
        while true { RunLoop.main.run() }
    }
}

/// Reads the command line, and starts what it asks for.
@MainActor
struct Program<App: ConsoleApp> {
    private static var version: String { "1.0.0" }

    let printer: Printer
    private let subcommands: [Subcommand] = [.replay(of: App.self)] + App.subcommands

    init(printer: Printer) {
        self.printer = printer
    }

    func run(_ arguments: [String]) async -> ExitStatus {
        var status: ExitStatus
        do {
            status = try await start(arguments.map { $0 == "-h" ? "--help" : $0 })
        } catch {
            let failure = Failure(error)
            let topic = subcommands.first { $0.name == arguments.first }.map { " " + $0.name } ?? ""
            let hint = failure.status == .badOptions ? " (see `\(App.name)\(topic) --help`)" : ""
            printer.error(failure.message + hint)
            status = failure.status
        }
        printer.flush()
        return max(status, printer.status)
    }

    private func start(_ arguments: [String]) async throws -> ExitStatus {
        if let subcommand = subcommands.first(where: { $0.name == arguments.first }) {
            guard arguments.contains("--help") else {
                return try await subcommand.run(Array(arguments.dropFirst()), printer)
            }
            printer.show(
                ["Usage: \(App.name) \(subcommand.usage)", .prose(subcommand.summary + "."), ""]
                    + Line.table(subcommand.optionRows))
            return .success
        }
        var settings = RunSettings<App.Settings>()
        let scripts = try RunSettings.options.parse(arguments, into: &settings)
        (printer.isJSON, printer.isQuiet) = (settings.isJSON, settings.isQuiet)
        if settings.showsHelp || settings.showsVersion {
            printer.show(settings.showsHelp ? help : ["\(App.name) \(Self.version)"])
            return .success
        }
        if let misplaced = subcommands.first(where: { $0.name == scripts.first }) {
            throw Failure.usage(
                "`\(misplaced.name)` must come first; as a script, write ./\(misplaced.name)"
            )
        }
        try settings.validate(scripts: scripts)
        if scripts.isEmpty, File.standardInput.isTerminal {
            return try await PromptRunner<App>(settings: settings, printer: printer).run()
        }
        return await ScriptRunner<App>(settings: settings, printer: printer).run(
            scripts.isEmpty ? ["-"] : scripts)
    }

    private var help: [Line] {
        let forms =
            [
                ("[OPTIONS]", "Open a prompt, or run the script on stdin"),
                ("[OPTIONS] SCRIPT...", "Run each script in a fresh app"),
            ]
            + subcommands.map { ($0.usage, $0.summary) }
        let sections: [(title: String, rows: [Line])] = [
            ("Usage", Line.table(forms.map { ("\(App.name) \($0)", $1) })),
            ("Options", Line.table(RunSettings<App.Settings>.options.helpRows())),
            ("Commands", App.grammar.help),
        ]
        return [.prose(App.summary)]
            + sections.flatMap { ["", "\($0.title + ":", .bold)"] + $0.rows }
            + [
                "",
                .prose(
                    "Exit codes: 0 done, 1 check failed, 2 bad input, 64 bad options, 130 interrupted."
                ),
            ]
    }
}

extension File {
    /// The file that an operand names; `-` is standard input.
    static func operand(_ path: String) throws(FileError) -> File {
        path == "-" ? .standardInput : try File(reading: path)
    }
}
