import Files
import Redux

/// Feeds a recording's actions through the reducer alone, and compares the recorded fields.
@MainActor
struct Replay {
    private static let mask: String = Secret("any").description

    private let app: AnyApp
    private let fields: [String: AnyField]
    private let name: String
    private let printer: Printer
    private var reader: LineReader
    /// Set by the header.
    private var progress: (launch: Launch, state: Box)?
    /// `nil` until the header has been read.
    private var stepCount: Int?
    private var hasMetSecret = false

    init(_ reader: LineReader, of app: AnyApp, name: String, printer: Printer) {
        (self.app, self.reader, self.name, self.printer) = (app, reader, name, printer)
        fields = Dictionary(app.fields.map { ($0.name, $0) }) { first, _ in first }
    }

    mutating func run() -> ExitStatus {
        do {
            while try replayNextLine() {}
            guard let stepCount else { throw ConsoleError("not a recording: the file is empty") }
            printer.mention(
                "\(stepCount) \(stepCount == 1 ? "step" : "steps") replayed; every field agrees.")
            return .success
        } catch {
            let failure = ConsoleError(error)
            printer.error(failure.description, at: location)
            return failure.status
        }
    }

    private var location: String { "\(name):\(max(reader.lineNumber, 1))" }

    /// Returns whether there may be more.
    private mutating func replayNextLine() throws -> Bool {
        let step: RecordingFormat.Step
        do {
            guard let line = try reader.next() else { return false }
            if Scanner(line).isAtEnd { return true }
            guard stepCount != nil else {
                try start(header: line)
                return true
            }
            step = try VersionedJSON.decode(RecordingFormat.Step.self, from: line)
        } catch {
            guard stepCount != nil, reader.isLastLineCutOff, !(error is FileError),
                (error as? VersionedJSON.Problem)?.isWellFormed != true
            else { throw error }
            printer.warning("the last line is cut off, and is left out", at: location)
            return false
        }
        try apply(step)
        return true
    }

    private mutating func start(header line: [UInt8]) throws {
        guard RecordingFormat.isHeader(line) else {
            throw ConsoleError("not a recording: this line is not the header that --record writes")
        }
        let header = try VersionedJSON.decode(
            RecordingFormat.Header.self, from: line, newest: RecordingFormat.version)
        guard header.app == app.name else {
            throw ConsoleError(
                "this is a recording of \(header.app.asArgument), not of \(app.name)")
        }
        for name in header.options?.split(separator: " ") ?? [] {
            guard let option = app.options.first(where: { $0.isRecorded && $0.name == name }) else {
                throw ConsoleError(
                    "damaged: there is no option \(name.prefix(40).description.asArgument)")
            }
            try option.apply("")
        }
        let launch = try app.launch(Host(for: .inspection, printer: printer))
        progress = (launch, launch.initialState)
        try compare(header.state, at: "step 0, the initial state,")
        stepCount = 0
    }

    private mutating func apply(_ step: RecordingFormat.Step) throws(ConsoleError) {
        let number = (stepCount ?? 0) + 1
        guard step.step == number else {
            throw ConsoleError("damaged: expected step \(number), but this is step \(step.step)")
        }
        let action = try app.table.action(named: step.action, payload: step.payload ?? [:])
        progress = progress.map { ($0, $0.reduce($1, action)) }
        if step.payload?.values.contains(Self.mask) == true { hasMetSecret = true }
        try compare(step.state, at: "step \(number), \(step.action),")
        stepCount = number
    }

    private func compare(
        _ recorded: [String: RecordingFormat.Value], at step: @autoclosure () -> String
    ) throws(ConsoleError) {
        guard let state = progress?.state, !recorded.isEmpty else {
            throw ConsoleError("damaged: \"state\" has no fields")
        }
        let differing = recorded.filter { fields[$0.key]?.value(in: state) != $0.value.text }
        if differing.isEmpty { return }
        var differences: [String] = []
        for (name, value) in differing.sorted(by: { $0.key < $1.key }) {
            guard let field = fields[name] else {
                throw ConsoleError(
                    "damaged: there is no field \(name.prefix(40).description.asArgument)")
            }
            // Someone may have edited a real password in.
            let shown = field.parameter.mask(value.text)
            differences.append(
                "\(name): recorded \(shown.asArgument), replayed \(field.value(in: state).spelled)")
        }
        let hint = hasMetSecret ? " (secrets are replayed as \(Self.mask))" : ""
        throw ConsoleError(
            "\(step()) differs: \(differences.joined(separator: "; "))\(hint)", status: .checkFailed
        )
    }
}
