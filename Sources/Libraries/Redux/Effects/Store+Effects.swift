extension Store {
    /// Starts `effect`. It can be cancelled from the moment that this returns.
    public func run(_ effect: Effect<Action>) {
        guard let parts = effect.parts else { return }
        if let forward { return forward(effect) }
        // Every part is registered before the first is delivered, since that may cancel the rest.
        queueingActions {
            for part in parts {
                start(part)
            }
        }
    }

    /// The unfinished effects, oldest first.
    package var runningEffects: [RunningEffect] { effects.all }

    /// A number that grows whenever an effect starts or ends.
    package var effectChanges: Int { effects.changeCount }

    /// Cancels every effect, even those that would run to their end.
    package func cancelEffects() {
        effects.cancelAll()
    }

    private func start(_ part: Effect<Action>.Part) {
        switch part.operation {
        case .cancel(let id):
            effects.cancel(id)
        case .send(let action) where part.traits.ids.isEmpty:
            dispatch(action)
        case .send(let action):
            let effect = effects.add(.action(action), traits: part.traits)
            dispatch(action, if: effect.finish)
        case .delay(let delay, let action):
            let effect = effects.add(.action(action), traits: part.traits)
            effect.setTimer(after: delay) { [weak self] in self?.dispatch(action, if: effect.finish)
            }
        case .run(let work, let deadline):
            let effect = effects.add(.task, traits: part.traits)
            if let deadline {
                effect.setTimeout(deadline.limit) { [weak self] in
                    if let action = deadline.action() { self?.dispatch(action) }
                }
            }
            start(work, as: effect)
        case .listen(let work):
            start(work, as: effects.add(.listener, traits: part.traits))
        }
    }

    private func start(
        _ work: @escaping @MainActor (@escaping Effect<Action>.Send) async -> Void,
        as effect: RunningEffect
    ) {
        effect.startTask { [weak self] in
            await work { action in
                // A task that a subscriber starts during this dispatch is no child of the effect.
                TaskOrigin.$current.withValue(TaskOrigin(effect: nil, clock: effect.clock)) {
                    self?.dispatch(action) { effect.isWanted }
                }
            }
        }
    }
}
