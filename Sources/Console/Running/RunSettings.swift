import Files

/// What an app's own options set.
@MainActor
package protocol AppSettings {
    static var options: [Option<Self>] { get }
    init()
    /// The files that the options name.
    var paths: [String] { get }
    /// Refuses options that do not go together.
    func validate(scriptCount: Int) throws(Failure)
}

extension AppSettings {
    package func validate(scriptCount _: Int) throws(Failure) {}
}

/// What the command line asks of a run.
@MainActor
struct RunSettings<App: AppSettings> {
    var isJSON: Bool = false
    var isQuiet: Bool = false
    var echoes: Bool = false
    var logs: Bool = false
    var keepsGoing: Bool = false
    var recordingPath: String?
    var app: App = App()
    var showsHelp: Bool = false
    var showsVersion: Bool = false

    static var options: [Option<Self>] {
        [
            Option("--json", "Print one JSON object a line", sets: \.isJSON),
            Option(
                "--quiet", or: "-q", "Print only what a command asks for, and errors",
                sets: \.isQuiet),
            Option(
                "--echo", "Print each script line before it runs, secrets masked", sets: \.echoes),
            Option("--log", "Write every action to stderr", sets: \.logs),
            Option(
                "--keep-going", "Go on after an error; exit with the highest code",
                sets: \.keepsGoing),
            Option("--record", .file, "Write a recording for `replay`") { $0.recordingPath = $1 },
        ] + App.options.map { $0.within(\.app) } + [
            Option("--help", "Show this help", sets: \.showsHelp),
            Option("--version", "Show the version", sets: \.showsVersion),
        ]
    }

    func validate(scripts: [String]) throws {
        try app.validate(scriptCount: scripts.count)
        guard let recordingPath else { return }
        guard scripts.count <= 1 else { throw Failure.usage("--record takes at most one script") }
        let recording = try Path(recordingPath, for: .write)
        let script = scripts.first { $0 != "-" } ?? "/dev/stdin"
        if try ([script] + app.paths).contains(where: { try recording.isSameFile(as: Path($0)) }) {
            throw FileError(.write, recordingPath, reason: "it is also an input of this run")
        }
    }
}
