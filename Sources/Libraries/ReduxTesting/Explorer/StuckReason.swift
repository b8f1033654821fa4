/// Why a search cannot go on, or cannot be believed.
enum StuckReason: Equatable {
    case wrongClock
    case endlessLoop
    case noProgress(limit: Duration)
    /// The main thread went quiet before an effect had finished or parked, or cancelling the effect
    /// woke a task.
    case unseenWait(effect: String)
    /// A task still holds the task-local value that the explorer set.
    case untrackedTask
    /// An action came that no effect or move had sent.
    case outsideWork
    case strayTimer
    case leak
    case divergence
    case unsteadySituation
    case impossibleStep
    case uncontrolledFake(String)
    case unsteadyStub(String)
    case unending
    case cancelled
    /// The search starts again, so no user sees this.
    case readRequestCount

    /// What was met, and what to do.
    var message: String {
        switch self {
        case .wrongClock:
            "The store must use the clock that it is given."
        case .endlessLoop:
            "Stopped an endless loop of actions."
        case .noProgress(let limit):
            "An effect neither finished nor parked in \(limit) of real time. \(Self.waitOnTheClock)"
        case .unseenWait(let effect):
            "A task of \(effect) waits for something that the virtual clock cannot see, such as `Task.sleep`, "
                + "a queue or another task. \(Self.waitOnTheClock) \(Self.optOut)"
        case .untrackedTask:
            "The app started a `Task`, which the explorer cannot put in order. Make it an effect, or "
                + "a child task of one (`async let`, a task group). \(Self.optOut)"
        case .outsideWork:
            "Another thread, a queue or a real timer acted on the app. \(Self.waitOnTheClock) \(Self.optOut)"
        case .strayTimer:
            "The app has scheduled a real timer, which cannot fire here. \(Self.waitOnTheClock) \(Self.optOut)"
        case .leak:
            "Something still holds the app after its effects were cancelled: a detached task, a queue, "
                + "a real timer or a retain cycle. Make that work an effect. \(Self.optOut)"
        case .impossibleStep:
            "The last step of this path cannot be taken: there is no such request, or the time is negative."
        case .uncontrolledFake(let name):
            "The explorer does not control the fake \"\(name)\", so it cannot order its answers or make them fail. "
                + "List a `Stub` in `stubs`. For `FakeAuthAPI`, use `includingLogin`."
        case .unsteadySituation:
            "The situation differs between two fresh apps on this path, so the search could never end. "
                + "It may hold a UUID, a date or a closure. Leave that out, or search with `explore(depth:)`."
        case .unsteadyStub(let name):
            "The stub \"\(name)\" has answered equal requests differently, so the search would take different "
                + "situations for one. Pass what it remembers as `memory`, or have it remember nothing in a search."
        case .unending:
            "The search did not end within 200 steps and a million states. The state may hold a counter, "
                + "or an effect may loop. Bound that, or give the search a depth of your own."
        case .cancelled:
            "The search was cancelled."
        case .readRequestCount:
            "A stub's request count was read, and is in no situation."
        case .divergence:
            "The app is not deterministic: a fresh one went another way on this path. It must share "
                + "nothing with other apps, and use no randomness or real time."
        }
    }

    private static let waitOnTheClock =
        "Wait with the clock's `sleep(for:)` or `park`, or on a `Stub`."
    private static let optOut =
        "Or test that code with RaceTesting; or set `allowsUnseenWork`, for a search that is never complete."
}
