import Files
import LineEditor
import Redux
import ReduxSupport
import ReduxTesting

/// One run of an app, as its launch closure sees it: what the console offers, and what the app adds.
///
/// Set its properties while the app launches. Its methods can be called at any time.
@MainActor
public final class Run<State: Equatable, Action: Equatable & Sendable> {
    /// The store's clock: virtual in a script, and at the prompt real time that `wait` can skip.
    /// An app that talks to the real world sets it to `.real()`.
    public var clock: EffectClock
    /// The state to start from, if an option changes it.
    public var initialState: State
    /// What the prompt opens with, in place of the usual greeting.
    public var greeting: [Line]?
    /// Commands that are not one action each.
    public var commands: [Command] = []
    /// The lines that a saved or found script must start with to go as this run did, such as a seed.
    public var prelude: [String] = []
    package var backend: (any Backend)?
    /// What the app's launch closure has done wrong, in a call that cannot throw.
    package var mistake: String?

    let purpose: Purpose
    let printer: Printer
    var stubs: [FakeEndpoint] = []
    /// Where ``dispatch(_:)`` goes, once there is a store.
    var send: ((Action) throws -> Void)?
    /// What was dispatched before that.
    private(set) var earlyActions: [Action] = []

    init(for purpose: Purpose, printer: Printer, clock: EffectClock, initialState: State) {
        self.purpose = purpose
        self.printer = printer
        self.clock = clock
        self.initialState = initialState
    }

    /// Whether a person is at the prompt.
    public var isInteractive: Bool { purpose == .prompt }

    /// Whether this is a path of `explore`, which must go the same way each time.
    public var isExploring: Bool { purpose == .exploration }

    /// Whether the app is only looked at or tried out, and so must leave every file alone.
    package var isInspection: Bool { purpose == .inspection }

    package var isQuiet: Bool { printer.isQuiet }

    /// Everything that the `fake` commands steer.
    var fakes: [FakeEndpoint] { (backend?.fakes ?? []) + stubs }

    /// Puts a stub under `fake`, `expect requests.NAME` and `explore`, and returns it.
    @discardableResult
    public func add<Request, Response>(_ stub: Stub<Request, Response>) -> Stub<Request, Response> {
        stubs.append(stub.endpoint)
        return stub
    }

    /// Dispatches an action for one of ``commands``, as the action's own command would.
    ///
    /// While the app launches there is no store yet, so the action is dispatched when that starts.
    public func dispatch(_ action: Action) throws {
        if let send { try send(action) } else { earlyActions.append(action) }
    }

    /// Prints a line, unless the run is quiet.
    public func say(_ line: Line, ringingBell: Bool = false) {
        guard !isExploring else { return }
        printer.mention(line)
        if ringingBell { printer.bell() }
    }

    /// Writes a line to stderr.
    package func log(_ line: Line) {
        printer.log(line)
    }

    /// Tells of something that went wrong, but need not stop the run. A script prints each message once.
    public func warn(_ message: String) {
        if !isExploring { printer.warning(message) }
    }

    /// Reports an error. A script stops after the current line; the prompt goes on.
    public func report(_ error: any Error) {
        printer.report(error)
    }

    /// Opens a file that a command reads.
    package func open(_ path: String) throws(FileError) -> File {
        // Waiting for a pipe would block the thread that listens for Ctrl-C.
        if isInteractive, try Path(path).isSpecialFile {
            throw FileError(.read, path, reason: "at the prompt, it must be a regular file")
        }
        return try File(reading: path)
    }

    func launch(_ app: ConsoleApp<State, Action>) throws -> Feature<State, Action> {
        let feature = try app.launch(self)
        if let mistake { throw ConsoleError.mistake(mistake) }
        return feature
    }

    /// Drops what may hold this run, and so would keep it from being freed.
    func end() {
        commands = []
        backend = nil
    }
}

/// Why an app is launched.
enum Purpose {
    case prompt, script, exploration
    /// The app is launched only to learn what it has, or how a script would go.
    case inspection
}
