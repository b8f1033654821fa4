import Redux

/// Two states with equal keys have the same future.
struct StateKey: Hashable {
    let situation: Int
    /// A number for each running effect, sorted.
    fileprivate let effects: [Int]
    /// The timers in the order that they will fire.
    fileprivate let timers: [TimerKey]
}

/// Decides which states of an app have the same future, so that they are explored once.
///
/// What a suspended effect keeps to itself cannot be read, but it follows from what the effect has
/// been through. So each one is known by its history: the situation and the events of every step in
/// which it ran.
@MainActor
struct StateKeys<App: Explorable> {
    /// The number of each effect's history, by the effect's serial number.
    typealias Histories = [Int: Int]

    private var situations = Numbering<App.Situation>()
    private var histories = Numbering<History>()
    private var effects = Numbering<EffectKey>()

    /// A situation is slow to work out, so the instance keeps its number until its next step.
    mutating func number(ofSituationIn instance: AppInstance<App>) -> Int {
        let number = instance.situationNumber ?? situations.number(instance.app.situation)
        instance.situationNumber = number
        return number
    }

    /// The histories of the effects that run the app's code, after a step from `situation`.
    mutating func histories(
        in instance: AppInstance<App>, after origin: Histories, situation: Int?, step: Int
    ) -> Histories {
        var known: Histories = [:]
        var startedCount = 0
        for effect in instance.effectsOfApp {
            let earlier = origin[effect.serial]
            if earlier == nil { startedCount += 1 }
            known[effect.serial] = earlier
            guard earlier == nil || instance.hasJustRun(effect) else { continue }
            known[effect.serial] = histories.number(
                History(
                    earlier: earlier ?? effect.parentSerial.flatMap { origin[$0] },
                    situation: situation, step: step,
                    actions: instance.scheduler.actions.map(instance.fingerprint),
                    place: earlier == nil ? startedCount : nil))
        }
        return known
    }

    mutating func key(of instance: AppInstance<App>, histories: Histories) -> StateKey {
        let running = instance.app.store.runningEffects
        let numbers = running.map { effect in
            var key = EffectKey(traits: effect.traits, isGivenUp: effect.isGivenUp)
            if case .action(let action) = effect.work {
                key.action = instance.fingerprint(of: action)
            }
            key.history = histories[effect.serial]
            return effects.number(key)
        }
        let timers = instance.scheduler.clock.pendingTimers.map { delay, owner in
            TimerKey(delay: delay, effect: running.firstIndex { $0 === owner }.map { numbers[$0] })
        }
        return StateKey(
            situation: number(ofSituationIn: instance), effects: numbers.sorted(), timers: timers)
    }
}

extension AppInstance {
    fileprivate func fingerprint(of action: Any) -> Fingerprint {
        trusted?.comparisonKey(of: action).map(Fingerprint.value) ?? Fingerprint(action)
    }

    /// A listener takes no turns, so it may have run whenever any task has.
    fileprivate func hasJustRun(_ effect: RunningEffect) -> Bool {
        effect.isListener ? didRunTasks : scheduler.resumedEffects.contains { $0 === effect }
    }
}

private struct History: Hashable {
    let earlier: Int?
    let situation: Int?
    let step: Int
    let actions: [Fingerprint]
    /// Tells apart the effects that started in one step.
    let place: Int?
}

private struct TimerKey: Hashable {
    let delay: Duration
    let effect: Int?
}

private struct EffectKey: Hashable {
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
