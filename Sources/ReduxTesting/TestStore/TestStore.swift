import Redux

/// Runs a reducer and its middleware in virtual time, and makes a test account for every change,
/// every action and every effect.
///
/// It throws ``TestStoreFailure``, so it works with any test framework. End each test with
/// ``finish(file:line:)``.
@MainActor
public final class TestStore<State: Equatable, Action: Equatable> {
    private typealias Step = (action: Action, state: State)

    /// The state after the last action that the test sent or received.
    public private(set) var state: State

    private let store: Store<State, Action>
    private let watchdog: Watchdog
    private let log: Log

    private final class Log {
        var unreceived: [Step] = []
        var loopingAction: Action?
    }

    /// Creates a test store.
    ///
    /// - Parameters:
    ///   - initialState: The state to start from.
    ///   - reducer: The reducer under test.
    ///   - middleware: The middleware under test.
    ///   - clock: A virtual clock. Give the same one to the fakes that the middleware calls.
    ///   - timeLimit: The real time after which an effect that makes no progress fails the test.
    public init(
        initialState: State,
        reducer: Reducer<State, Action>,
        middleware: [Middleware<State, Action>] = [],
        clock: EffectClock = .virtual(),
        timeLimit: Duration = .seconds(10)
    ) {
        let log = Log()
        let recorder = Middleware<State, Action> { store, action, next in
            next(action)
            log.unreceived.append((action, store.state))
        }
        store = Store(
            initialState: initialState, reducer: reducer, middleware: [recorder] + middleware,
            clock: clock)
        store.onEndlessLoop = { log.loopingAction = $0 }
        watchdog = Watchdog(limit: timeLimit)
        watchdog.add(clock)
        state = initialState
        self.log = log
    }

    /// Dispatches `action`, and checks that the state changes just as `change` says.
    ///
    /// Every action that effects have sent so far must have been received first.
    public func send(
        _ action: Action,
        file: StaticString = #filePath,
        line: UInt = #line,
        change: (inout State) -> Void = { _ in }
    ) async throws(TestStoreFailure) {
        let caller = Caller(file: file, line: line)
        try requireAllReceived(before: "sending \(action)", caller)
        store.dispatch(action)
        try await advance(by: .zero, file: file, line: line)
        try check(log.unreceived.removeFirst(), change, caller)
    }

    /// Checks that the next action from an effect is `action`, and that it changes the state just
    /// as `change` says. No time passes: ``advance(by:file:line:)`` first if the action is delayed.
    public func receive(
        _ action: Action,
        file: StaticString = #filePath,
        line: UInt = #line,
        change: (inout State) -> Void = { _ in }
    ) async throws(TestStoreFailure) {
        let caller = Caller(file: file, line: line)
        try await advance(by: .zero, file: file, line: line)
        guard !log.unreceived.isEmpty else {
            let hint = store.clock.nextDelay.map { "The next timer is due in \($0)." }
            throw caller.failure(
                "Expected to receive \(action), but no action came.",
                [hint ?? "No timer is set."])
        }
        let step = log.unreceived.removeFirst()
        guard step.action == action else {
            throw caller.failure(
                "Received another action than expected.",
                differences(expected: action, actual: step.action, at: "action"))
        }
        try check(step, change, caller)
    }

    /// Lets `duration` of virtual time pass. Receive the actions that it brings afterwards.
    public func advance(
        by duration: Duration,
        file: StaticString = #filePath,
        line: UInt = #line
    ) async throws(TestStoreFailure) {
        let caller = Caller(file: file, line: line)
        await watchdog.watch { await store.clock.advance(by: duration) }
        if store.clock.turns.isAbandoned {
            throw caller.failure(watchdog.explanation, store.runningEffects.map(\.name))
        }
        if let action = log.loopingAction {
            throw caller.failure("Stopped an endless loop of actions at \(action).", [])
        }
    }

    /// Checks that every action has been received, and that no effect is left running.
    public func finish(
        file: StaticString = #filePath,
        line: UInt = #line
    ) async throws(TestStoreFailure) {
        let caller = Caller(file: file, line: line)
        try await advance(by: .zero, file: file, line: line)
        try requireAllReceived(before: "finishing", caller)
        guard store.runningEffects.isEmpty else {
            throw caller.failure(
                "Effects are still running. Advance the clock, or send an action that ends them.",
                store.runningEffects.map(\.name))
        }
    }

    private func requireAllReceived(
        before next: @autoclosure () -> String,
        _ caller: Caller
    ) throws(TestStoreFailure) {
        guard !log.unreceived.isEmpty else { return }
        throw caller.failure(
            "Unexpected actions came. Receive them before \(next()).",
            log.unreceived.map { "\($0.action)" })
    }

    private func check(
        _ step: Step,
        _ change: (inout State) -> Void,
        _ caller: Caller
    ) throws(TestStoreFailure) {
        var expected = state
        change(&expected)
        state = step.state
        guard expected != step.state else { return }
        throw caller.failure(
            "The state after \(step.action) is not as expected. State each change in the closure.",
            differences(expected: expected, actual: step.state, at: "state"))
    }
}
