import Files
import Foundation
import LineEditor
import ReduxSupport

/// Reading the command line, and starting what it asks for.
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
        var status: ExitStatus
        do {
            let options = arguments.beforeOperands.map { $0 == "-h" ? "--help" : $0 }
            status = try await validated().start(
                options + arguments.dropFirst(options.count), printer: printer)
        } catch {
            let failure = ConsoleError(error)
            let topic = arguments.prefix(1).filter(Subcommand.names.contains)
            let help = ([name] + topic + ["--help"]).joined(separator: " ")
            printer.error(
                failure.description + (failure.status == .badOptions ? " (see `\(help)`)" : ""))
            if let path = CommandLineOptions.reportPath(in: arguments) {
                JUnitReport.replaceEarlierReport(at: path, suite: name, by: failure)
            }
            status = failure.status
        }
        printer.flush()
        return max(status, printer.status)
    }

    private func start(_ arguments: [String], printer: Printer) async throws -> ExitStatus {
        let subcommands = [
            Replay.subcommand(of: self, printer: printer),
            ExploreCommand(app: self, printer: printer).subcommand,
        ]
        let rest = arguments.drop { $0 == "-q" || $0 == "--quiet" }
        if let subcommand = subcommands.first(where: { $0.name == rest.first }) {
            printer.isQuiet = rest.count < arguments.count
            guard arguments.beforeOperands.contains("--help") else {
                return try await subcommand.run(
                    subcommand.options.parse(Array(rest.dropFirst())).operands)
            }
            printer.show(
                ["Usage: \(name) \(subcommand.usage)", "\(subcommand.summary).", ""]
                    + subcommand.options.help)
            return .success
        }
        // The help is made before any option is applied, so that looking at the app touches nothing.
        let help =
            arguments.beforeOperands.contains("--help")
            ? try help(subcommands, printer: printer) : []
        let given = CommandLineOptions()
        try given.read(arguments, appOptions: options)
        printer.isJSON = given.isJSON
        printer.isQuiet = given.isQuiet
        if given.showsHelp || given.showsVersion {
            printer.show(given.showsHelp ? help : ["\(name) \(version)"])
            return .success
        }
        if given.scripts.first == "help", try !Path("help").isRegularFile {
            throw ConsoleError.usage("`help` is a command; type it at the prompt, or pipe it in")
        }
        if let misplaced = given.scripts.first, Subcommand.names.contains(misplaced) {
            throw ConsoleError.usage(
                "`\(misplaced)` must come first; as a script, write ./\(misplaced)")
        }
        do { try checkOptions(given.scripts.count) } catch { throw ConsoleError.usage("\(error)") }
        try given.validate()
        guard given.scripts.isEmpty, File.standardInput.isTerminal else {
            return try await runScripts(options: given, printer: printer)
        }
        guard given.reportPath == nil else { throw ConsoleError.usage("--junit needs a script") }
        try await Interpreter(self, for: .prompt, options: given, printer: printer).runPrompt()
        return .success
    }

    /// Runs each script in a fresh app.
    private func runScripts(options: CommandLineOptions, printer: Printer) async throws
        -> ExitStatus
    {
        let paths = options.scripts.isEmpty ? ["-"] : options.scripts
        var statuses: [ExitStatus] = []
        var report = try options.reportPath.map { try JUnitReport(path: $0, suite: name) }
        for path in paths {
            let name = path == "-" ? "stdin" : path
            let start = ContinuousClock.now
            try report?.willRun(name)
            do {
                if printer.status == .success {
                    let script = try File.operand(path)
                    try await Interpreter(self, for: .script, options: options, printer: printer)
                        .runScript(script)
                }
            } catch {
                printer.report(error)
            }
            let errors = exchange(&printer.reported, with: ReportedErrors())
            statuses.append(errors.status)
            let cutShort =
                printer.status == .success
                ? [] : ["stdout failed, so the script did not run to its end"]
            report?.add(
                script: name, status: max(errors.status, printer.status),
                time: start.duration(to: .now),
                errors: errors.messages + cutShort)
        }
        try report?.write()
        if paths.count > 1 {
            let passed = statuses.count { $0 == .success }
            printer.summary(passed: passed, failed: statuses.count - passed)
        }
        return statuses.max() ?? .success
    }

    private func help(_ subcommands: [Subcommand], printer: Printer) throws -> [Line] {
        let forms =
            [
                ("[OPTIONS]", "Open a prompt, or run the script on stdin"),
                ("[OPTIONS] SCRIPT...", "Run each script in a fresh app"),
            ]
            + subcommands.map { ($0.usage, $0.summary) }
        let sections: [(title: String, rows: [Line])] = try [
            ("Usage", Line.table(forms.map { ("\(name) \($0)", $1) })),
            ("Options", CommandLineOptions().all(adding: options).help),
            ("Commands", Interpreter(self, for: .inspection, printer: printer).grammar.help),
        ]
        let codes =
            "Exit codes: 0 done, 1 check failed, 2 bad input, 64 bad options, 130 interrupted."
        return ["\(summary)"] + sections.flatMap { ["", "\($0.title + ":", .bold)"] + $0.rows } + [
            "", "\(codes)",
        ]
    }
}

/// A first argument that does something other than run the app.
struct Subcommand {
    static let names = ["explore", "replay"]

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
