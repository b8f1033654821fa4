import Redux

/// A fresh app that is being driven along a path.
@MainActor
final class Trial<App: Explorable> {
    typealias Step = Explorer<App>.Step

    /// A step that can be taken, and how many faults it counts as.
    struct Choice {
        let step: Step
        let faults: Int
    }

    let app: App
    let vetted: (any VettedApp)?
    let conductor: Conductor
    /// Whether the app may do what the clock cannot see.
    let needsWatching: Bool
    /// The actions of the last step.
    private(set) var actions: [App.Action] = []
    /// Whether any task ran in the last step.
    var didRunTasks: Bool { conductor.progress != progressBeforeStep }

    private let explorer: Explorer<App>
    private var progressBeforeStep = 0
    private var wasMove = false
    private var effectChangesBeforeStep = 0
    private var checkpoint: (rewindStore: ([Job]) -> Void, restoreApp: () -> Bool)?

    /// The app is ready after ``finishStep()``.
    init(_ explorer: Explorer<App>) {
        let conductor = Conductor(timeLimit: explorer.timeLimit)
        (self.explorer, self.conductor) = (explorer, conductor)
        app = conductor.watch { explorer.makeApp(conductor.clock) }
        vetted = app as? any VettedApp
        needsWatching = vetted?.isWhollyKnown != true
        conductor.isStrict = !app.allowsUnseenWork && Lane.isSupported
        conductor.listedDesks = (app as? any ListingStubs)?.stubs.map(\.deskID)
        if app.store.clock !== conductor.clock { conductor.obstruction = .wrongClock }
        app.store.onEndlessLoop = { [weak conductor] _ in conductor?.obstruction = .endlessLoop }
        if needsWatching {
            app.store.spy = { [weak self] action in
                self?.actions.append(action)
                self?.conductor.clock.lookout?.noteAction()
            }
        } else {
            conductor.clock.lookout = nil
        }
    }

    var nextSteps: [Choice] {
        let answers = app.answers
        let haste = answers.isEmpty ? 0 : 1
        var steps = app.moves.map {
            Choice(step: .move($0), faults: haste + (app.isFault(move: $0) ? 1 : 0))
        }
        steps += answers.map { Choice(step: .answer($0), faults: app.isFault(answer: $0) ? 1 : 0) }
        guard let delay = conductor.clock.nextDelay else { return steps }
        steps.append(Choice(step: .wait(delay), faults: haste))
        if explorer.stopsBeforeTimers, delay > .milliseconds(1) {
            steps.append(Choice(step: .wait(delay - .milliseconds(1)), faults: haste + 1))
        }
        return steps
    }

    /// Takes one step, and lets everything that it causes at once happen.
    ///
    /// - Parameters:
    ///   - step: What to do; `nil` for the launch.
    ///   - mayLinger: `false` if the step is known to leave nothing on the main queue.
    /// - Returns: Whether it did leave something there.
    @discardableResult
    func take(_ step: Step?, mayLinger: Bool = true) async -> Bool {
        (actions, conductor.woken, progressBeforeStep) = ([], [], conductor.progress)
        effectChangesBeforeStep = app.store.effectChanges
        wasMove = false
        switch step {
        case nil: break
        case .move(let move):
            wasMove = true
            conductor.watch { app.make(move) }
        case .answer(let answer): conductor.watch { app.deliver(answer) }
        case .wait(let duration): await conductor.advance(by: duration)
        }
        return await finishStep(mayLinger: mayLinger)
    }

    @discardableResult
    func finishStep(mayLinger: Bool = true) async -> Bool {
        await conductor.advance(by: .zero)
        guard needsWatching, mayLinger else { return false }
        for round in 0..<1000 where conductor.obstruction == nil {
            let before = signsOfLife
            // Work on the main queue cannot be seen, only waited for. A task that comes back there
            // from an actor takes a round for each asynchronous call and return, until it parks.
            await System.letMainQueueRun(rounds: didRunTasks ? 64 : 3)
            if signsOfLife == before, !conductor.hasWork { return round > 0 }
            await conductor.advance(by: .zero)
        }
        conductor.obstruction = conductor.obstruction ?? .endlessLoop
        return true
    }

    /// Whether the last step was a move that is known to have done nothing at all.
    var wasStepIdle: Bool {
        wasMove && !needsWatching && app.store.effectChanges == effectChangesBeforeStep
            && vetted?.wasLastMoveIdle == true
    }

    /// Notes this moment for ``rewind()``, if the app is known well enough for that.
    func markForRewinding() {
        guard !needsWatching, checkpoint == nil, let vetted else { return }
        checkpoint = (app.store.checkpoint(), vetted.checkpoint())
    }

    /// Takes the last step back, and returns whether that worked. If not, the app is of no more use.
    func rewind() async -> Bool {
        guard let (rewindStore, restoreApp) = checkpoint.take() else { return false }
        rewindStore(conductor.woken)
        await conductor.advance(by: .zero)
        return restoreApp()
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
        if let finding = conductor.finding { return .stuck(reason: finding.reason, path: path()) }
        for rule in explorer.rules where rule.scope == .always && !rule.holds(app) {
            return .broken(rule: rule.name, path: path())
        }
        return nil
    }

    /// Cancels every effect, since parked ones would outlive the app, and returns the unseen work
    /// that this brings to light: a task that was busy with that, beside one that was parked.
    @discardableResult
    func end() async -> Obstruction? {
        defer { conductor.retire() }
        let jobs = app.store.runningEffects
        for job in jobs where !job.isListener {
            conductor.watch(job.cancel)
        }
        // A parked task waits for its turn, so any that has woken was waiting for something else.
        let hadHiddenWait = conductor.isLaneBusy
        let (wasStrict, isSound) = (conductor.isStrict, conductor.obstruction == nil)
        conductor.isStrict = true
        conductor.watch(app.store.cancelEffects)
        await conductor.advance(by: .zero)
        guard wasStrict, isSound, needsWatching else { return nil }
        if hadHiddenWait { return .unseenWait(effect: "an effect") }
        // What a cancellation handler starts may need a moment to end.
        for _ in 0..<10 where conductor.hasStrayTask || jobs.contains(where: { $0.hasTask }) {
            await finishStep()
        }
        return conductor.finding
    }

    /// Changes when anything happens to the app.
    var signsOfLife: SignsOfLife {
        let situation = app.situation
        return SignsOfLife(
            counts: [
                actions.count, conductor.progress, app.store.effectChanges, app.answers.count,
            ],
            // One that holds a closure, say, differs each time that it is read.
            situation: situation == app.situation ? situation : nil)
    }

    struct SignsOfLife: Equatable {
        let counts: [Int]
        let situation: App.Situation?
    }
}
