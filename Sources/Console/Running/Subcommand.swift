import Files

/// A first argument that does something other than run the app.
@MainActor
package struct Subcommand {
    let name: String
    let usage: String
    let summary: String
    let optionRows: [(String, String)]
    let run: @MainActor ([String], Printer) async throws -> ExitStatus

    package init<Settings>(
        _ name: String,
        _ usage: String,
        _ summary: String,
        options: [Option<Settings>],
        defaults: Settings,
        run:
            @escaping @MainActor (Settings, _ operands: [String], Printer) async throws ->
            ExitStatus
    ) {
        self.name = name
        self.usage = "\(name) \(usage)"
        self.summary = summary
        optionRows = options.helpRows()
        self.run = { arguments, printer in
            var settings = defaults
            let operands = try options.parse(arguments, into: &settings)
            return try await run(settings, operands, printer)
        }
    }

    static func replay<App: ConsoleApp>(of _: App.Type) -> Subcommand {
        let quiet = Option<Bool>(
            "--quiet", or: "-q", "Print only warnings and errors", sets: \.self)
        return Subcommand(
            "replay", "FILE", "Check a recording against the reducer", options: [quiet],
            defaults: false
        ) { isQuiet, operands, printer in
            guard operands.count == 1 else { throw Failure.usage("replay takes one FILE") }
            printer.isQuiet = isQuiet
            let file = try File.operand(operands[0])
            let reader = LineReader(file, limit: RecordingFormat.lineLimit)
            var replay = Replay<App>(reader, name: file.name, printer: printer)
            return replay.run()
        }
    }
}
