extension Store {
    /// Starts `effect`. It can be cancelled from the moment that this returns.
    @inlinable
    public func run(_ effect: Effect<Action>) {
        if let parts = effect.parts { start(parts) }
    }

    /// The unfinished effects, oldest first.
    package var runningEffects: [Job] { jobs.all }

    package var effectSummaries: [EffectSummary] { jobs.all.map(\.summary) }

    /// Cancels every effect, as freeing the store would.
    package func cancelEffects() {
        jobs.cancelAll()
    }

    @usableFromInline
    func start(_ parts: [Effect<Action>.Part]) {
        if let forward { return forward(Effect(parts: parts)) }
        if isDispatching { return parts.forEach(start) }
        // Every part is registered before the first is delivered, since that may cancel the rest.
        queueingActions { parts.forEach(start) }
    }

    private func start(_ part: Effect<Action>.Part) {
        switch part.operation {
        case .cancel(let id):
            jobs.cancel(id)
        case .send(let action):
            dispatch(action, if: jobs.add(.action(action), traits: part.traits).finish)
        case .delay(let delay, let action):
            let job = jobs.add(.action(action), traits: part.traits)
            job.setTimer(after: delay) { [weak self] in self?.dispatch(action, if: job.finish) }
        case .run(let work, let deadline):
            let job = jobs.add(.task, traits: part.traits)
            if let deadline {
                job.setTimer(after: deadline.limit) { [weak self] in
                    job.timeOut()
                    if !job.isGivenUp, let action = deadline.action() { self?.dispatch(action) }
                }
            }
            start(work, as: job)
        case .listen(let work):
            start(work, as: jobs.add(.listener, traits: part.traits))
        }
    }

    private func start(
        _ work: @escaping @MainActor (@escaping Effect<Action>.Send) async -> Void,
        as job: Job
    ) {
        job.start { [weak self] in
            await work { action in
                // A task that a subscriber starts meanwhile is no child of this effect.
                Trace.$current.withValue(nil) {
                    self?.dispatch(action) { job.isLive && !job.isGivenUp }
                }
            }
        }
    }
}
