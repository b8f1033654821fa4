import Redux
import ReduxSupport

/// Runs a reducer and its middleware in virtual time, and makes a test account for every change,
/// every action and every effect.
///
/// ```swift
/// let store = TestStore(initialState: 0, reducer: Reducer<Int, Int> { count, step in count += step })
/// try await store.send(2) { $0 = 2 }
/// try await store.finish()
/// ```
///
/// A test store throws ``TestStoreFailure``, so it works with any test framework. End each test with
/// ``finish(file:line:)``.
@MainActor
public final class TestStore<State: Equatable, Action: Equatable> {
    private typealias Step = (action: Action, state: State, didChangeObject: Bool)

    /// The state after the last action that the test sent or received; the latest state, if the test
    /// is not exhaustive.
    public var state: State { isExhaustive ? acknowledged : store.state }

    /// Whether the test must account for everything. While this is `false`, a closure need state
    /// only the changes that matter, actions that are not received are skipped, and
    /// ``finish(file:line:)`` cancels the effects that are left.
    public var isExhaustive: Bool

    private var acknowledged: State
    private let store: Store<State, Action>
    private let watchdog: Watchdog
    private let monitor: UntrackedTaskMonitor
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
        isExhaustive = true
        let log = Log()
        monitor = clock.hooks as? UntrackedTaskMonitor ?? UntrackedTaskMonitor()
        // A real clock has tasks of its own, so it cannot be watched.
        if clock.isVirtual, clock.hooks == nil { clock.hooks = monitor }
        let recorder = Middleware<State, Action> { store, action, next in
            let old = store.state
            let spelled = spelling(of: old)
            next(action)
            log.unreceived.append((action, store.state, spelling(of: old) != spelled))
        }
        store = Store(
            initialState: initialState, reducer: reducer, middleware: [recorder] + middleware,
            clock: clock)
        store.onEndlessLoop = { log.loopingAction = $0 }
        watchdog = Watchdog(effects: clock.busyEffects, limit: timeLimit)
        acknowledged = initialState
        self.log = log
    }

    /// Creates a test store that runs a feature.
    public convenience init(
        initialState: State,
        feature: Feature<State, Action>,
        clock: EffectClock = .virtual(),
        timeLimit: Duration = .seconds(10)
    ) {
        self.init(
            initialState: initialState, reducer: feature.reducer, middleware: feature.middleware,
            clock: clock, timeLimit: timeLimit)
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
        store.clock.watchingTasks { store.dispatch(action) }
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
        let (step, _) = try await take("\(action)", caller) {
            $0 == action ? () : nil
        } mismatch: {
            differences(expected: action, actual: $0, at: "action")
        }
        try check(step, change, caller)
    }

    /// Receives an action by its case, whatever it carries, and hands that to `change`:
    /// `receive(LoginAction.loginSucceeded) { state, session in … }`. For a nested case, pass a
    /// closure: `{ .login(.loginSucceeded($0)) }`.
    public func receive<Payload>(
        _ makeAction: (Payload) -> Action,
        file: StaticString = #filePath,
        line: UInt = #line,
        change: (inout State, Payload) -> Void = { _, _ in }
    ) async throws(TestStoreFailure) {
        let caller = Caller(file: file, line: line)
        let (step, payload) = try await take("an action of that case", caller) { action in
            searchParts(of: action) { part in
                (part as? Payload).flatMap { makeAction($0) == action ? $0 : nil }
            }
        }
        try check(step, { change(&$0, payload) }, caller)
    }

    /// Receives an action that `isExpected` accepts.
    public func receive(
        where isExpected: (Action) -> Bool,
        file: StaticString = #filePath,
        line: UInt = #line,
        change: (inout State) -> Void = { _ in }
    ) async throws(TestStoreFailure) {
        let caller = Caller(file: file, line: line)
        let (step, _) = try await take("a matching action", caller) { isExpected($0) ? () : nil }
        try check(step, change, caller)
    }

    /// Lets `duration` of virtual time pass. Receive the actions that it brings afterwards.
    public func advance(
        by duration: Duration,
        file: StaticString = #filePath,
        line: UInt = #line
    ) async throws(TestStoreFailure) {
        let caller = Caller(file: file, line: line)
        let isStuck = await watchdog.isStuck { [clock = store.clock] in
            await clock.watchingTasksAsync { await clock.advance(by: duration) }
        }
        if Task.isCancelled {
            throw caller.failure("The test was cancelled.", store.runningEffects.map(\.name))
        }
        if monitor.hasSeenUntrackedPark {
            throw caller.failure(
                "A task that an effect started tried to wait on the virtual clock, and got an error.",
                ["Use `.merge` instead of `async let`, a task group or `Task {}`."])
        }
        if isStuck {
            throw caller.failure(watchdog.explanation, store.runningEffects.map(\.name))
        }
        if let action = log.loopingAction {
            throw caller.failure("Stopped an endless loop of actions at \(action).", [])
        }
    }

    /// Checks that every action has been received, and that no effect is left running. It ends
    /// those that only listen.
    public func finish(
        file: StaticString = #filePath,
        line: UInt = #line
    ) async throws(TestStoreFailure) {
        let caller = Caller(file: file, line: line)
        try await advance(by: .zero, file: file, line: line)
        try requireAllReceived(before: "finishing", caller)
        let running = store.runningEffects.filter { !$0.mayLastForEver }
        guard running.isEmpty || !isExhaustive else {
            throw caller.failure(
                "Effects are still running. Advance the clock, or send an action that ends them.",
                running.map(\.name))
        }
        store.cancelEffects()
        try await advance(by: .zero, file: file, line: line)
        if isExhaustive, await hasTaskLeft() {
            throw caller.failure(
                "A task that the app started is still running.",
                ["Await it in the effect that starts it, or make it an effect of its own."])
        }
    }

    /// The next step, which must match; or, if the test is not exhaustive, the next that does.
    private func take<Match>(
        _ expected: String,
        _ caller: Caller,
        match: (Action) -> Match?,
        mismatch: (Action) -> [String] = { ["found \($0)"] }
    ) async throws(TestStoreFailure) -> (Step, Match) {
        var skipped: [String] = []
        while let step = try await nextStep(caller) {
            if let found = match(step.action) { return (step, found) }
            guard !isExhaustive else {
                throw caller.failure(
                    "Received another action than expected.", mismatch(step.action))
            }
            acknowledged = step.state
            skipped.append("skipped \(step.action)")
        }
        let hint = store.clock.nextDelay.map { "The next timer is due in \($0)." }
        throw caller.failure(
            "Expected to receive \(expected), but no \(skipped.isEmpty ? "" : "such ")action came.",
            skipped + [hint ?? "No timer is set."])
    }

    private func nextStep(_ caller: Caller) async throws(TestStoreFailure) -> Step? {
        try await advance(by: .zero, file: caller.file, line: caller.line)
        // What a listener hears may come from another thread, which no clock can see.
        let deadline = ContinuousClock.now + watchdog.limit
        while log.unreceived.isEmpty, store.runningEffects.contains(where: \.isListener),
            deadline > .now,
            !Task.isCancelled
        {
            try? await Task.sleep(for: .milliseconds(1))
        }
        return log.unreceived.isEmpty ? nil : log.unreceived.removeFirst()
    }

    private func hasTaskLeft() async -> Bool {
        // A task that is only on its way out gets time to leave. The time is counted in trips to
        // another thread, because a busy machine slows those just as it slows the task.
        for _ in 0..<100 where monitor.hasUntrackedTask {
            await Task.detached(priority: .background) {}.value
        }
        return monitor.hasUntrackedTask
    }

    private func requireAllReceived(
        before next: @autoclosure () -> String,
        _ caller: Caller
    ) throws(TestStoreFailure) {
        guard let last = log.unreceived.last else { return }
        guard isExhaustive else {
            acknowledged = last.state
            log.unreceived = []
            return
        }
        throw caller.failure(
            "Unexpected actions came. Receive them before \(next()).",
            log.unreceived.map { "\($0.action)" })
    }

    private func check(
        _ step: Step,
        _ change: (inout State) -> Void,
        _ caller: Caller
    ) throws(TestStoreFailure) {
        var expected = isExhaustive ? acknowledged : step.state
        let spelled = spelling(of: step.state)
        change(&expected)
        // Every copy of the state shares its objects, so the comparison below cannot see these.
        guard spelling(of: step.state) == spelled, !step.didChangeObject || !isExhaustive else {
            throw caller.failure(
                "An object in the state was changed in place by \(step.action) or by the closure, which cannot be checked.",
                ["Make its class a struct, or replace the object instead of changing it."])
        }
        acknowledged = step.state
        guard expected != step.state else { return }
        throw caller.failure(
            "The state after \(step.action) is not as expected. State each change in the closure.",
            differences(expected: expected, actual: step.state, at: "state"))
    }
}
