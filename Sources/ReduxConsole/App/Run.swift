import LineEditor
import Redux
import ReduxSupport
import ReduxTesting

/// One run of an app: what the console offers it, and what its services add to the console.
///
/// Set its properties while the app launches. Its methods can be called at any time.
@MainActor
public final class Run<State: Equatable, Action: Equatable & Sendable> {
    /// The store's clock: virtual in a script, and at the prompt real time that `wait` can skip.
    /// An app that talks to the real world sets it to `.real()`.
    public var clock: EffectClock
    /// The state to start from, if an option changes it.
    public var initialState: State
    /// What the prompt opens with.
    public var greeting: [Line] = ["`help` lists every command."]
    /// Commands that are not one action each.
    public var commands: [Command] = []
    /// Values for `expect` that are no part of the state. In simulated time, `save` expects them too.
    public var probes: [Field<State>] = []
    /// What `state` shows of the present, besides the fields.
    public var details: (State) -> [(name: String, value: String)] = { _ in [] }
    /// What is wrong just now, for a failed `expect` to add.
    public var problems: (State) -> [String] = { _ in [] }
    /// The lines that a saved or found script must start with to go as this run did, such as a seed.
    public var prelude: [String] = []
    /// Effects that the end of the run need not wait for.
    public var dispensableEffects: [EffectID] = []

    let host: Host
    private(set) var launchActions: [Action] = []

    init(host: Host, initialState: State) {
        (self.host, self.initialState, clock) = (host, initialState, host.simulatedClock)
    }

    /// Whether a person is at the prompt.
    public var isInteractive: Bool { host.purpose == .prompt }

    /// Whether this is a path of `explore`, which must go the same way each time.
    public var isExploring: Bool { host.purpose == .exploration }

    /// Puts a stub under `fake`, `expect requests.NAME` and `explore`, and returns it.
    @discardableResult
    public func add<Request, Response>(_ stub: Stub<Request, Response>) -> Stub<Request, Response> {
        add(stub.endpoint)
        return stub
    }

    package func add(_ fake: FakeEndpoint) {
        host.stubs.append(fake)
    }

    /// Dispatches an action for one of ``commands``, as the action's own command would.
    ///
    /// While the app launches there is no store yet, so the action is dispatched when that starts.
    public func dispatch(_ action: Action) throws {
        guard let interpreter = host.interpreter else { return launchActions.append(action) }
        try interpreter.dispatch(.of(action))
    }

    /// Prints a line, unless the run is quiet.
    public func say(_ line: Line, ringingBell: Bool = false) {
        guard !isExploring else { return }
        host.printer.mention(line)
        if ringingBell { host.printer.bell() }
    }

    /// Writes a line to stderr.
    public func log(_ line: Line) {
        if !isExploring { host.printer.log(line) }
    }

    /// Tells of something that went wrong, but need not stop the run.
    public func warn(_ message: String) {
        if !isExploring { host.warn(message) }
    }

    /// Reports an error. A script stops after the current line; the prompt goes on.
    public func report(_ error: any Error) {
        host.report(error)
    }

    /// Call it when a server refuses a secret. If that seems to have taken in a comment, as in
    /// `password secret # mine`, a warning says so.
    public func noteRefusal(of secret: Secret) {
        guard let suspect = host.suspect, suspect.secret == secret else { return }
        warn(
            "the \(suspect.name) was taken whole, with its ` #` and what follows; that starts no comment here"
        )
    }

    /// Lets `work` finish before a first SIGHUP, SIGINT or SIGTERM ends the program.
    public func uninterrupted<Value>(_ work: () async throws -> Value) async rethrows -> Value {
        Signals.beginVitalWork()
        defer { Signals.endVitalWork() }
        return try await work()
    }
}
