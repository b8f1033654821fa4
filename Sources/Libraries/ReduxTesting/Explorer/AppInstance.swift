import Redux

/// One fresh app that is being driven along a path.
@MainActor
final class AppInstance<App: Explorable> {
    typealias Step = Explorer<App>.Step

    /// A step that can be taken, and how many faults it counts as.
    struct Choice {
        let step: Step
        let faults: Int
    }

    /// What shows whether anything has happened to the app.
    struct Activity {
        let counts: [Int]
        let situation: App.Situation
    }

    let app: App
    let trusted: (any TrustedApp)?
    let scheduler: EffectScheduler

    private let explorer: Explorer<App>
    private var progressBeforeStep = 0
    private var effectChangesBeforeStep = 0
    private var wasStepAMove = false
    private var lastSituation: App.Situation?
    private var subscription: Subscription?

    /// The app is ready after ``finishStep(mayLeaveMainQueueWork:)``.
    init(_ explorer: Explorer<App>) {
        let scheduler = EffectScheduler(timeLimit: explorer.timeLimit)
        self.explorer = explorer
        self.scheduler = scheduler
        app = scheduler.clock.watchingTasks { explorer.makeApp(scheduler.clock) }
        trusted = app as? any TrustedApp
        if trusted?.runsOnlyLibraryCode == true { scheduler.monitor = nil }
        scheduler.isStrict = !app.allowsUnseenWork && MainThreadExecutor.isSupported
        scheduler.listedFakes = (app as? any ScriptedApp)?.fakes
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

    /// Whether any task ran in the last step.
    var didRunTasks: Bool { scheduler.progress != progressBeforeStep }

    /// Whether an effect may do more, or remember more, than the library knows of.
    func runsAppCode(in effect: RunningEffect) -> Bool {
        guard let trusted else { return true }
        let ids = effect.traits.ids.filter { !trusted.libraryEffects.contains($0.unscoped) }
        return needsWatching
            && (ids.contains { $0.owner == .app } || !ids.contains { $0.owner == .library })
    }

    /// Whether a task of the app's may be on its way back from an actor.
    private var mayHaveTaskInTransit: Bool {
        guard didRunTasks, trusted?.callsOnlyFakes == true else { return didRunTasks }
        return scheduler.hasUntrackedTask
            || (scheduler.resumedEffects + app.store.runningEffects.filter(\.hasTask)).contains(
                where: runsAppCode)
    }

    /// Whether the last step was a move that left the app as it was at `state`.
    func wasStepIdle(since state: StateKeys<App>.State?) -> Bool {
        guard wasStepAMove, app.store.effectChanges == effectChangesBeforeStep else { return false }
        guard needsWatching else { return trusted?.wasLastMoveIdle == true }
        return !didRunTasks && situation == state?.key.situation
    }

    /// The app's situation after the last step. It is slow to work out, and is asked for often.
    var situation: App.Situation { lastSituation ?? app.situation }

    var nextSteps: [Choice] {
        let answers = app.answers
        let pendingRequestFault = answers.isEmpty ? 0 : 1
        var steps = app.moves.map {
            Choice(step: .move($0), faults: pendingRequestFault + (app.isFault(move: $0) ? 1 : 0))
        }
        steps += answers.map { Choice(step: .answer($0), faults: app.isFault(answer: $0) ? 1 : 0) }
        guard let delay = scheduler.clock.nextDelay else { return steps }
        steps.append(Choice(step: .wait(delay), faults: pendingRequestFault))
        if explorer.stopsBeforeTimers, delay > .milliseconds(1) {
            steps.append(
                Choice(step: .wait(delay - .milliseconds(1)), faults: pendingRequestFault + 1))
        }
        return steps
    }

    var activity: Activity {
        Activity(
            counts: [
                scheduler.actions.count, scheduler.progress, app.store.effectChanges,
                app.answers.count,
            ],
            situation: app.situation)
    }

    /// Whether nothing has happened to the app since `earlier`.
    func isUnchanged(since earlier: Activity) -> Bool {
        let now = activity
        lastSituation = now.situation
        // A situation that holds a closure, say, differs each time that it is read.
        return now.counts == earlier.counts && !scheduler.hasWork
            && (now.situation == earlier.situation || now.situation != app.situation)
    }

    /// Takes one step, and lets everything that it causes at once happen.
    ///
    /// - Parameters:
    ///   - step: What to do; `nil` for the launch.
    ///   - mayLeaveMainQueueWork: `false` if the step is known to leave nothing on the main queue.
    /// - Returns: Whether it did leave something there.
    @discardableResult
    func take(_ step: Step?, mayLeaveMainQueueWork: Bool = true) async -> Bool {
        scheduler.isReplaying = !mayLeaveMainQueueWork
        scheduler.beginStep()
        progressBeforeStep = scheduler.progress
        effectChangesBeforeStep = app.store.effectChanges
        wasStepAMove = false
        lastSituation = nil
        switch step {
        case nil:
            break
        case .move(let move):
            wasStepAMove = true
            watchingTasks { app.make(move) }
        case .answer(let answer):
            watchingTasks { app.deliver(answer) }
        case .wait(let duration):
            await scheduler.advance(by: duration)
        }
        return await finishStep(mayLeaveMainQueueWork: mayLeaveMainQueueWork)
    }

    @discardableResult
    func finishStep(mayLeaveMainQueueWork: Bool = true) async -> Bool {
        scheduler.lookForStrayTimer()
        await scheduler.advance(by: .zero)
        guard needsWatching, mayLeaveMainQueueWork else { return false }
        for round in 0..<1000 where scheduler.stuckReason == nil {
            let before = activity
            // Work on the main queue cannot be seen, only waited for. A task that comes back there
            // from an actor takes a round for each asynchronous call and return, until it parks.
            await letMainQueueRun(rounds: mayHaveTaskInTransit ? 64 : 3)
            if isUnchanged(since: before) { return round > 0 }
            await scheduler.advance(by: .zero)
        }
        scheduler.stuckReason = scheduler.stuckReason ?? .endlessLoop
        return true
    }

    /// If `step` has a stub work out an answer, all that the search knows of what decides that.
    func question(answeredBy step: Step?) -> StubQuestion? {
        guard needsWatching, case .answer(let answer) = step else { return nil }
        return (app as? any ScriptedApp)?.question(answeredBy: answer)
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

    /// Why the search must end at this moment, if it must.
    func failure(at path: @autoclosure () -> [Step]) -> Exploration<Step>.Verdict? {
        if let finding = scheduler.finding { return .stuck(reason: finding.message, path: path()) }
        for rule in explorer.rules where rule.isBroken(in: app) {
            return .broken(rule: rule.name, path: path())
        }
        return nil
    }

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
