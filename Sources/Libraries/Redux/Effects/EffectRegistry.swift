/// The live effects of one store, by their serial numbers and by their ids.
@MainActor
package final class EffectRegistry {
    package let clock: EffectClock
    /// An object that starts effects by a state of its own, which a search must therefore read.
    package weak var worker: AnyObject?
    private var effects: [Int: RunningEffect] = [:]
    private var serialsByID: [EffectID: Set<Int>] = [:]
    private var nextSerial = 0
    private var scopeCount = 0

    init(clock: EffectClock) {
        self.clock = clock
    }

    /// The effects, oldest first.
    var all: [RunningEffect] { effects.values.sorted { $0.serial < $1.serial } }

    /// How many times an effect has started or ended.
    var changeCount: Int { 2 * nextSerial - effects.count }

    var isEmpty: Bool { effects.isEmpty && serialsByID.isEmpty }

    package func isRunning(_ id: EffectID) -> Bool { serialsByID[id] != nil }

    func add(_ work: RunningEffect.Work, traits: EffectTraits) -> RunningEffect {
        let effect = RunningEffect(work, traits: traits, serial: nextSerial, registry: self)
        nextSerial += 1
        effects[effect.serial] = effect
        for id in traits.ids {
            serialsByID[id, default: []].insert(effect.serial)
        }
        return effect
    }

    /// Returns a number for a scope's ids, which no other scope of this store has.
    func addScope() -> Int {
        scopeCount += 1
        return scopeCount
    }

    func remove(_ effect: RunningEffect) {
        effects[effect.serial] = nil
        for id in effect.traits.ids {
            guard var serials = serialsByID.removeValue(forKey: id) else { continue }
            serials.remove(effect.serial)
            if !serials.isEmpty { serialsByID[id] = serials }
        }
    }

    func cancel(_ id: EffectID) {
        for serial in serialsByID[id]?.sorted() ?? [] {
            effects[serial]?.giveUp()
        }
    }

    func giveUpAll() {
        for effect in all {
            effect.giveUp()
        }
    }

    func cancelAll() {
        for effect in all {
            effect.cancel()
        }
    }
}

/// Work that sends no action, and that goes on even if its scope or its store has gone.
extension EffectRegistry {
    @discardableResult
    package func run(
        _ id: EffectID, timeout: Duration, _ work: @escaping @MainActor () async -> Void,
        onTimeout: @escaping @MainActor () -> Void = {}
    ) -> RunningEffect {
        let effect = add(.task, traits: EffectTraits(ids: [id], runsToItsEnd: true))
        effect.setTimeout(timeout, onExpiry: onTimeout)
        effect.startTask { [clock] in
            let allowSuspension = clock.isVirtual ? {} : System.delaySuspension()
            await work()
            allowSuspension()
        }
        return effect
    }

    @discardableResult
    package func retry(
        _ id: EffectID, after delay: Duration, _ work: @escaping @MainActor () -> Void
    ) -> RunningEffect {
        let effect = add(.retry, traits: EffectTraits(ids: [id], runsToItsEnd: true))
        effect.setTimer(after: delay) { if effect.finish() { work() } }
        return effect
    }
}
