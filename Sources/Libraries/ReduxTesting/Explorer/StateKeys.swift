import Redux

/// Decides which states of an app have the same future, so that they are explored once.
///
/// What a suspended effect keeps to itself cannot be read, but it follows from what the effect has
/// been through. So each one is known by its history: the situation and the events of every step in
/// which it ran.
@MainActor
struct StateKeys<App: Explorable> {
    /// Two states with equal keys have the same future.
    struct Key: Hashable {
        let situation: App.Situation
        /// A number for each running effect, sorted.
        fileprivate let effects: [Int]
        /// The timers in the order that they will fire.
        fileprivate let timers: [TimerKey]
    }

    struct State {
        let key: Key
        /// The number of each effect's history, by the effect's serial number.
        fileprivate let histories: [Int: Int]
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
    private var effects = Numbering<EffectKey>()

    /// The state that `instance` is in, just after the last step of `node`.
    mutating func identify(_ instance: AppInstance<App>, at node: PathNode<App>) -> State {
        let origin = node.parent?.state
        var known: [Int: Int] = [:]
        var numbered: [(effect: RunningEffect, number: Int)] = []
        var startedCount = 0
        for effect in instance.app.store.runningEffects {
            var key = EffectKey(traits: effect.traits, isGivenUp: effect.isGivenUp)
            if case .action(let action) = effect.work {
                key.action = instance.fingerprint(of: action)
            } else if instance.runsAppCode(in: effect) {
                let earlier = origin?.histories[effect.serial]
                if earlier == nil { startedCount += 1 }
                key.history = earlier
                if earlier == nil || instance.hasJustRun(effect) {
                    key.history = histories.number(
                        History(
                            earlier: earlier
                                ?? effect.parentSerial.flatMap { origin?.histories[$0] },
                            situation: origin?.key.situation, stepIndex: node.stepIndex,
                            actions: instance.scheduler.actions.map(instance.fingerprint),
                            place: earlier == nil ? startedCount : nil))
                }
                known[effect.serial] = key.history
            }
            numbered.append((effect, effects.number(key)))
        }
        let timers = instance.scheduler.clock.pendingTimers.map { delay, owner in
            TimerKey(delay: delay, effect: numbered.first { $0.effect === owner }?.number)
        }
        let key = Key(
            situation: instance.situation, effects: numbered.map(\.number).sorted(),
            timers: timers)
        return State(key: key, histories: known)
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
