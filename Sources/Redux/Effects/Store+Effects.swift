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

    @inlinable @inline(never)
    func start(_ parts: [Effect<Action>.Part]) {
        if let forward { return forward(Effect(parts: parts)) }
        // Every part is registered before the first is delivered, since that may cancel the rest.
        guard isDispatching else { return queueingActions { start(parts) } }
        for part in parts {
            start(part)
        }
    }

    @inlinable
    func start(_ part: Effect<Action>.Part) {
        switch part.operation {
        case .cancel(let id):
            jobs.cancel(id)
        case .send(let action) where part.traits.ids.isEmpty:
            dispatch(action, if: nil)
        case .send(let action):
            let job = jobs.add(.action(action), traits: part.traits)
            dispatch(action) { job.finish() }
        case .delay(let delay, let action):
            let job = jobs.add(.action(action), traits: part.traits)
            job.setTimer(after: delay) { [weak self] in self?.dispatch(action) { job.finish() } }
        case .run(let work, let deadline):
            let job = jobs.add(.task, traits: part.traits)
            if let deadline {
                job.setTimer(after: deadline.limit) { [weak self] in
                    if job.timeOut(), let action = deadline.action() { self?.dispatch(action) }
                }
            }
            start(work, as: job)
        case .listen(let work):
            start(work, as: jobs.add(.listener, traits: part.traits))
        }
    }

    @inlinable
    func start(
        _ work: @escaping @MainActor (@escaping Effect<Action>.Send) async -> Void, as job: Job
    ) {
        job.start { [weak self] in
            defer { job.taskWillEnd() }
            guard job.taskDidBegin() else { return }
            await work { action in
                job.outside { self?.dispatch(action) { job.isWanted } }
            }
        }
    }
}
