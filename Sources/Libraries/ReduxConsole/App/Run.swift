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
    public var clock: EffectClock {
        get { context.clock }
        set { context.clock = newValue }
    }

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

    let context: RunContext
    /// Where ``dispatch(_:)`` goes, once there is a store.
    var send: ((Action) throws -> Void)?
    /// What was dispatched before that.
    private(set) var earlyActions: [Action] = []

    init(context: RunContext, initialState: State) {
        self.context = context
        self.initialState = initialState
    }

    /// Whether a person is at the prompt.
    public var isInteractive: Bool { context.purpose == .prompt }

    /// Whether this is a path of `explore`, which must go the same way each time.
    public var isExploring: Bool { context.purpose == .exploration }

    /// Puts a stub under `fake`, `expect requests.NAME` and `explore`, and returns it.
    @discardableResult
    public func add<Request, Response>(_ stub: Stub<Request, Response>) -> Stub<Request, Response> {
        add(stub.endpoint)
        return stub
    }

    package func add(_ fake: FakeEndpoint) {
        context.fakes.append(fake)
    }

    /// The objects that this app, and any that it includes, have made for the run.
    package var services: [AnyObject] {
        get { context.services }
        set { context.services = newValue }
    }

    /// Lets `save` write these secrets out, because they open nothing but a fake.
    package func publish(_ secrets: [Secret]) {
        context.publishedSecrets += secrets
    }

    /// Lets `save` write a text that the history refuses, because it has proved to be no password.
    package func allowInScripts(_ text: String) {
        context.allowedTexts.insert(text)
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
        context.printer.mention(line)
        if ringingBell { context.printer.bell() }
    }

    /// Writes a line to stderr.
    public func log(_ line: Line) {
        if !isExploring { context.printer.log(line) }
    }

    /// Tells of something that went wrong, but need not stop the run.
    public func warn(_ message: String) {
        if !isExploring { context.warn(message) }
    }

    /// Reports an error. A script stops after the current line; the prompt goes on.
    public func report(_ error: any Error) {
        context.report(error)
    }

    /// Call it when a server refuses a secret. If that seems to have taken in a comment, as in
    /// `password secret # mine`, a warning says so.
    public func noteRefusal(of secret: Secret) {
        guard let typed = context.secretWithComment, typed.secret == secret else { return }
        warn(
            "the \(typed.command) was taken whole, with its ` #` and what follows; that starts no comment here"
        )
    }

    /// Lets `work` finish before a first SIGHUP, SIGINT or SIGTERM ends the program.
    public func uninterrupted<Value>(_ work: () async throws -> Value) async rethrows -> Value {
        Signals.beginVitalWork()
        defer { Signals.endVitalWork() }
        return try await work()
    }

    /// Drops the app's closures, which may hold this run and so would never be freed.
    func releaseClosures() {
        commands = []
        probes = []
        details = { _ in [] }
        problems = { _ in [] }
    }
}
