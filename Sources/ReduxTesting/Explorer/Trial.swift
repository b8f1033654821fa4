import Redux

/// A fresh app that is being driven along a path.
@MainActor
final class Trial<App: Explorable> {
    typealias Step = Explorer<App>.Step

    /// Two moments with equal keys have the same future.
    struct Key: Hashable {
        let situation: App.Situation
        let effects: [EffectSummary: Int]
        let delays: [Duration]
    }

    let app: App
    private let clock: EffectClock = .virtual()
    private let watchdog: Watchdog
    private var isLooping: Bool = false

    init(_ explorer: Explorer<App>, following path: [Step], watchdog: Watchdog) async {
        self.watchdog = watchdog
        app = explorer.makeApp(clock)
        app.store.onEndlessLoop = { [weak self] _ in self?.isLooping = true }
        watchdog.add(clock)
        await clock.settle()
        for step in path {
            await take(step)
        }
    }

    var key: Key {
        let effects = Dictionary(app.store.effectSummaries.map { ($0, 1) }, uniquingKeysWith: +)
        return Key(situation: app.situation, effects: effects, delays: clock.pendingDelays)
    }

    var nextSteps: [Step] {
        app.moves.map(Step.move) + app.answers.map(Step.answer)
            + (clock.nextDelay.map { [.wait($0)] } ?? [])
    }

    /// Why the app cannot be driven any further, if it cannot.
    var obstruction: String? {
        if app.store.clock !== clock { return "The store must use the clock that it is given." }
        if clock.turns.isAbandoned { return watchdog.explanation }
        return isLooping ? "Stopped an endless loop of actions." : nil
    }

    /// Takes one step, and lets everything that it causes at once happen.
    ///
    /// - Returns: Whether any effect ran, or time passed.
    @discardableResult
    func take(_ step: Step) async -> Bool {
        let progress = clock.turns.endedCount
        var delay = Duration.zero
        switch step {
        case .move(let move): app.make(move)
        case .answer(let answer): app.deliver(answer)
        case .wait(let duration): delay = duration
        }
        await clock.advance(by: delay)
        return delay > .zero || clock.turns.endedCount != progress
    }

    /// Parked effects would outlive the app otherwise.
    func end() async {
        app.store.cancelEffects()
        await clock.settle()
        watchdog.remove(clock)
    }
}
