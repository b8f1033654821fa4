import Redux

/// Counts that grow whenever anything happens to an app.
struct Activity: Equatable {
    let actions: Int
    let requests: Int
    let jobs: Int
    let effectChanges: Int
}

/// One app that is being driven step by step.
@MainActor
final class AppInstance<App: Explorable> {
    typealias Step = Explorer<App>.Step

    let app: App
    let trusted: (any TrustedApp)?
    let scheduler: EffectScheduler
    /// What ``StateKeys`` calls the situation after the last step, once it has looked.
    var situationNumber: Int?

    /// How many rounds of the main queue follow a step that has run no task of the app's.
    var quietRounds = 6
    /// If the last step had a stub work out an answer, all that the search knows of what decided that.
    private(set) var question: StubQuestion?

    private let explorer: Explorer<App>
    private let scripted: (any ScriptedApp)?
    private var activityBeforeStep: Activity?
    private var wasStepAMove = false
    private var subscription: Subscription?

    /// The app is ready after ``finishStep(waitingForMainQueue:)``.
    init(_ explorer: Explorer<App>, strayTimers: StrayTimers? = nil) {
        let scheduler = EffectScheduler(timeLimit: explorer.timeLimit, strayTimers: strayTimers)
        self.explorer = explorer
        self.scheduler = scheduler
        app = scheduler.clock.watchingTasks { explorer.makeApp(scheduler.clock) }
        trusted = app as? any TrustedApp
        scripted = app as? any ScriptedApp
        if trusted?.runsOnlyLibraryCode == true { scheduler.monitor = nil }
        scheduler.isStrict = !app.allowsUnseenWork && MainThreadExecutor.isSupported
        scheduler.listedFakes = scripted?.fakes
        for stub in scripted?.stubs ?? [] {
            stub.isCountIgnored = explorer.ignoresRequestCounts
        }
        if app.store.clock !== scheduler.clock { scheduler.stuckReason = .wrongClock }
        app.store.onEndlessLoop = { [weak scheduler] _ in scheduler?.stuckReason = .endlessLoop }
        guard let onChange = explorer.onChange else { return }
        var old: App.State?
        subscription = app.store.observe { [weak scheduler] new in
            onChange(old == nil ? nil : scheduler?.lastAction, old, new)
            old = new
        }
    }

    /// Whether the app may do what the clock cannot see.
    var needsWatching: Bool { scheduler.monitor != nil }

    var hasStubs: Bool { scripted?.stubs.isEmpty == false }

    // MARK: Its steps, which are the moves, then the answers, then the waits

    private var waits: [Duration] {
        guard let delay = scheduler.clock.nextDelay else { return [] }
        let stopsBefore = explorer.stopsBeforeTimers && delay > .milliseconds(1)
        return stopsBefore ? [delay, delay - .milliseconds(1)] : [delay]
    }

    var stepCount: Int { app.moves.count + app.answers.count + waits.count }

    /// How many faults each step counts as.
    var faultsOfSteps: [Int] {
        let answers = app.answers
        let pendingRequestFault = answers.isEmpty ? 0 : 1
        return app.moves.map { pendingRequestFault + (app.isFault(move: $0) ? 1 : 0) }
            + answers.map { app.isFault(answer: $0) ? 1 : 0 }
            + waits.indices.map { pendingRequestFault + $0 }
    }

    func step(at index: Int) -> Step? {
        let moves = app.moves
        if index < moves.count { return .move(moves[index]) }
        let answers = app.answers
        if index - moves.count < answers.count { return .answer(answers[index - moves.count]) }
        return waits.dropFirst(index - moves.count - answers.count).first.map(Step.wait)
    }

    /// Takes one step, and lets everything that it causes at once happen.
    ///
    /// - Parameters:
    ///   - step: What to do; `nil` for the launch.
    ///   - waitingForMainQueue: `false` if the step is known to leave nothing on the main queue.
    /// - Returns: Whether it did leave something there.
    @discardableResult
    func take(_ step: Step?, waitingForMainQueue: Bool = true) async -> Bool {
        scheduler.beginStep()
        activityBeforeStep = activity
        wasStepAMove = false
        situationNumber = nil
        question = nil
        switch step {
        case nil:
            break
        case .move(let move):
            wasStepAMove = true
            watchingTasks { app.make(move) }
        case .answer(let answer):
            if needsWatching, waitingForMainQueue {
                question = scripted?.question(answeredBy: answer)
            }
            watchingTasks { app.deliver(answer) }
        case .wait(let duration):
            await scheduler.advance(by: duration)
        }
        return await finishStep(waitingForMainQueue: waitingForMainQueue)
    }

    @discardableResult
    func finishStep(waitingForMainQueue: Bool = true) async -> Bool {
        await scheduler.advance(by: .zero)
        guard needsWatching, waitingForMainQueue else { return false }
        for round in 0..<1000 where scheduler.stuckReason == nil {
            let before = activity
            let hadLooseTask = scheduler.hasUntrackedTask
            // Work on the main queue cannot be seen, only waited for. A task that comes back there
            // from an actor takes a round for each asynchronous call and return, until it parks.
            await scheduler.waitForMainQueue(
                rounds: hadLooseTask || mayHaveTaskInTransit ? 64 : quietRounds)
            if activity == before, !scheduler.hasWork { return round > 0 || hadLooseTask }
            await scheduler.advance(by: .zero)
        }
        scheduler.stuckReason = scheduler.stuckReason ?? .endlessLoop
        return true
    }

    /// Whether `step` is one that this app could take now, as far as that can be told.
    func offers(_ step: Step) -> Bool {
        func isListed<Answer: Equatable>(_ answer: Answer) -> Bool {
            app.answers.contains { $0 as? Answer == answer }
        }
        return switch step {
        case .move: true
        case .answer(let answer): (answer as? any Equatable).map { isListed($0) } ?? true
        case .wait(let duration): duration >= .zero
        }
    }

    // MARK: What the last step did

    /// Why the search must end at this moment, if it must.
    func failure(at path: [Step]) -> Exploration<Step>.Verdict? {
        if let finding = scheduler.finding { return .stuck(reason: finding.message, path: path) }
        return explorer.brokenRule(in: app).map { .broken(rule: $0.name, path: path) }
    }

    var activity: Activity {
        Activity(
            actions: scheduler.actions.count, requests: scheduler.requestCount,
            jobs: scheduler.progress, effectChanges: app.store.effectChanges)
    }

    /// Whether nothing has happened to the app since it had this activity and this situation.
    func isUnchanged(since earlier: Activity, in situation: App.Situation) -> Bool {
        let now = app.situation
        // A situation that holds a closure, say, differs each time that it is read.
        return activity == earlier && !scheduler.hasWork
            && (now == situation || now != app.situation)
    }

    var didReadIgnoredCount: Bool {
        explorer.ignoresRequestCounts
            && scripted?.stubs.contains(where: \.wasCountRead) == true
    }

    var didRunTasks: Bool { scheduler.progress != activityBeforeStep?.jobs }

    /// Whether the last step was a move that ran no task, and started and ended no effect.
    var wasPlainMove: Bool {
        wasStepAMove && !didRunTasks && app.store.effectChanges == activityBeforeStep?.effectChanges
    }

    /// Whether the last move changed nothing, if that is known without working out the situation.
    var trustedIdleness: Bool? { needsWatching ? nil : trusted?.wasLastMoveIdle }

    /// The running tasks that may do more, or remember more, than the library knows of.
    var effectsOfApp: [RunningEffect] {
        guard needsWatching else { return [] }
        return app.store.runningEffects.filter {
            if case .action = $0.work { false } else { runsAppCode(in: $0) }
        }
    }

    private func runsAppCode(in effect: RunningEffect) -> Bool {
        guard let trusted else { return true }
        let ids = effect.traits.ids.filter { !trusted.libraryEffects.contains($0.unscoped) }
        return ids.contains { $0.owner == .app } || !ids.contains { $0.owner == .library }
    }

    /// Whether a task of the app's may be on its way back from an actor.
    private var mayHaveTaskInTransit: Bool {
        guard didRunTasks, trusted?.callsOnlyFakes == true else { return didRunTasks }
        return scheduler.resumedEffects.contains(where: runsAppCode)
            || effectsOfApp.contains(where: \.hasTask)
    }

    // MARK: Its end

    /// Cancels every effect, since parked ones would outlive the app.
    ///
    /// - Returns: The unseen work that this brings to light, such as a task that was in
    ///   `Task.sleep` beside one that was parked.
    @discardableResult
    func end() async -> StuckReason? {
        defer { scheduler.detach() }
        let effects = app.store.runningEffects
        watchingTasks {
            for effect in effects where !effect.isListener {
                effect.cancel()
            }
        }
        // A parked task waits for its turn, so any that has woken was waiting for something else.
        let hadUnseenWait = scheduler.isExecutorBusy
        let canJudge = scheduler.isStrict && scheduler.stuckReason == nil && needsWatching
        scheduler.isStrict = true
        watchingTasks(startedBy: app.store.cancelEffects)
        await scheduler.advance(by: .zero)
        guard canJudge else { return nil }
        if hadUnseenWait { return .unseenWait(effect: "an effect") }
        // What a cancellation handler starts may need a moment to end.
        for _ in 0..<10 where scheduler.hasUntrackedTask || effects.contains(where: \.hasTask) {
            await finishStep()
        }
        return scheduler.finding
    }

    private func watchingTasks(startedBy body: () -> Void) {
        if needsWatching { scheduler.clock.watchingTasks(startedBy: body) } else { body() }
    }
}
