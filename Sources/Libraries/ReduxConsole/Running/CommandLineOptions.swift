import Files

/// What the command line asks for.
@MainActor
final class CommandLineOptions {
    private(set) var isJSON = false
    private(set) var isQuiet = false
    private(set) var echoes = false
    private(set) var logs = false
    private(set) var keepsGoing = false
    private(set) var recordingPath: String?
    private(set) var reportPath: String?
    private(set) var showsHelp = false
    private(set) var showsVersion = false
    private(set) var scripts: [String] = []
    /// The app's own options that were given, each once.
    private(set) var appOptions: [Option] = []
    /// The files that those options name.
    private var inputs: [String] = []

    /// Every file that the command line names.
    var files: [String] { inputs + [recordingPath, reportPath].compactMap(\.self) }

    func all(adding others: [Option]) -> [Option] {
        [
            Option("--json", "Print one JSON object a line") { self.isJSON = true },
            Option("--quiet", "Print only what a command asks for, and errors") {
                self.isQuiet = true
            }
            .shortened(to: "-q"),
            Option("--echo", "Print each script line before it runs, secrets masked") {
                self.echoes = true
            },
            Option("--log", "Write every action to stderr") { self.logs = true },
            Option("--keep-going", "Go on after an error; exit with the highest code") {
                self.keepsGoing = true
            },
            Option("--record", .file, "Write a recording for `replay`") { self.recordingPath = $0 },
            Option("--junit", .file, "Write a JUnit report, with one test case a script") {
                self.reportPath = $0
            },
        ] + others + [
            Option("--help", "Show this help") { self.showsHelp = true },
            Option("--version", "Show the version") { self.showsVersion = true },
        ]
    }

    func read(_ arguments: [String], appOptions others: [Option]) throws(ConsoleError) {
        let (given, operands) = try all(adding: others).parse(arguments)
        scripts = operands
        appOptions = others.filter { option in given.contains { $0.option.name == option.name } }
        let own = given.filter { option, _ in others.contains { $0.name == option.name } }
        inputs = own.filter { $0.option.parameter?.isFile == true }.map(\.value)
    }

    /// The file of `--junit`, even among arguments that do not parse.
    static func reportPath(in arguments: [String]) -> String? {
        let options = arguments.beforeOperands
        guard let index = options.lastIndex(where: { $0 == "--junit" || $0.hasPrefix("--junit=") })
        else { return nil }
        let path = options[index].dropFirst("--junit=".count)
        return path.isEmpty ? options[index...].dropFirst().first : String(path)
    }

    func validate() throws {
        guard recordingPath == nil || scripts.count <= 1 else {
            throw ConsoleError.usage("--record takes at most one script")
        }
        var taken =
            (scripts.isEmpty ? ["-"] : scripts).map { $0 == "-" ? "/dev/stdin" : $0 } + inputs
        for case let output? in [recordingPath, reportPath] {
            let path = try Path(output, for: .write)
            if try taken.contains(where: { try path.isSameFile(as: Path($0)) }) {
                throw FileError(.write, output, reason: "it is also an input of this run")
            }
            taken.append(output)
        }
    }
}

extension [String] {
    /// The arguments before any `--`, after which nothing is an option.
    var beforeOperands: ArraySlice<String> { prefix { $0 != "--" } }
}
