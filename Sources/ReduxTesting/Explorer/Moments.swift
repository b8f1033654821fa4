import Redux

/// Decides which moments of an app have the same future, so that they are explored once.
///
/// What a suspended effect keeps to itself cannot be read, but it follows from what the effect has
/// been through. So each one is known by its history: the situation and the events of every step in
/// which it ran.
@MainActor
struct Moments<App: Explorable> {
    /// Two moments with equal keys have the same future.
    final class Key: Hashable {
        let situation: App.Situation
        /// Sorted.
        fileprivate let effects: [Int]
        /// In the order that they will fire.
        fileprivate let timers: [Timer]
        /// Worked out once, since a key is looked up, stored and moved.
        private let digest: Int

        fileprivate init(situation: App.Situation, effects: [Int], timers: [Timer]) {
            (self.situation, self.effects, self.timers) = (situation, effects, timers)
            var hasher = Hasher()
            hasher.combine(situation)
            hasher.combine(effects)
            hasher.combine(timers)
            digest = hasher.finalize()
        }

        func hash(into hasher: inout Hasher) {
            hasher.combine(digest)
        }

        static func == (left: Key, right: Key) -> Bool {
            left.digest == right.digest && left.effects == right.effects
                && left.timers == right.timers
                && left.situation == right.situation
        }
    }

    final class Moment {
        let key: Key
        /// The history of each effect that has one, by its serial number.
        fileprivate let histories: [Int: Int]

        fileprivate init(key: Key, histories: [Int: Int]) {
            (self.key, self.histories) = (key, histories)
        }
    }

    private struct History: Hashable {
        let earlier: Int?
        let situation: App.Situation?
        let stepIndex: Int
        let actions: [Fingerprint]
        /// Tells apart the effects that started in one step.
        let place: Int?
    }

    private var histories = Numbering<History>()
    private var effects = Numbering<Effect>()

    /// The moment that `trial` is at: just after the step with this index among those that could be
    /// taken at `origin`, or else at the start.
    mutating func identify(_ trial: Trial<App>, afterStep stepIndex: Int, from origin: Moment?)
        -> Moment
    {
        func fingerprint(_ action: Any) -> Fingerprint {
            trial.vetted?.essence(of: action).map(Fingerprint.value) ?? Fingerprint(action)
        }
        var (known, numbers) = ([Int: Int](), [(job: Job, number: Int)]())
        var startedCount = 0
        for job in trial.app.store.runningEffects {
            var effect = Effect(traits: job.traits, isGivenUp: job.isGivenUp)
            if case .action(let action) = job.work {
                effect.action = fingerprint(action)
            } else if job.traits.memory == nil || trial.vetted == nil {
                let earlier = origin?.histories[job.serial]
                if earlier == nil { startedCount += 1 }
                let hasRun =
                    job.isListener
                    ? trial.didRunTasks : trial.conductor.woken.contains { $0 === job }
                effect.history = earlier
                if hasRun || earlier == nil {
                    effect.history = histories.number(
                        History(
                            earlier: earlier ?? job.parentSerial.flatMap { origin?.histories[$0] },
                            situation: origin?.key.situation, stepIndex: stepIndex,
                            actions: trial.actions.map(fingerprint),
                            place: earlier == nil ? startedCount : nil))
                }
                known[job.serial] = effect.history
            }
            numbers.append((job, effects.number(effect)))
        }
        let timers = trial.conductor.clock.pendingTimers.map { delay, owner in
            Timer(delay: delay, effect: numbers.first { $0.job === owner }?.number)
        }
        let key = Key(
            situation: trial.app.situation, effects: numbers.map { $0.number }.sorted(),
            timers: timers)
        return Moment(key: key, histories: known)
    }
}

private struct Timer: Hashable {
    let delay: Duration
    let effect: Int?
}

private struct Effect: Hashable {
    let traits: EffectTraits
    let isGivenUp: Bool
    var action: Fingerprint?
    var history: Int?
}

/// Gives each distinct value a number, which is cheaper to keep and to compare.
private struct Numbering<Value: Hashable> {
    private var numbers: [Value: Int] = [:]

    mutating func number(_ value: Value) -> Int {
        if let number = numbers[value] { return number }
        numbers[value] = numbers.count
        return numbers.count - 1
    }
}
