extension Store {
    /// Starts `effect`. It can be cancelled from the moment that this returns.
    @inlinable
    public func run(_ effect: Effect<Action>) {
        if let parts = effect.parts { start(parts) }
    }

    /// The unfinished effects, oldest first.
    package var runningEffects: [Job] { jobs.all }

    /// A number that grows whenever an effect starts or ends.
    package var effectChanges: Int { jobs.changeCount }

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
            launch(part)
        }
    }

    @inlinable
    @discardableResult
    func launch(_ part: Effect<Action>.Part) -> Job? {
        let job = start(part)
        if jobs.isExplored { job?.startAgain = { [weak self] in self?.launch(part) } }
        return job
    }

    /// Returns the job, if the part is one that waits.
    @inlinable
    func start(_ part: Effect<Action>.Part) -> Job? {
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
            return job
        case .run(let work, let deadline):
            let job = jobs.add(.task, traits: part.traits)
            if let deadline {
                job.setTimeout(deadline.limit) { [weak self] in
                    if job.timeOut(), let action = deadline.action() { self?.dispatch(action) }
                }
            }
            start(work, as: job)
            return job
        case .listen(let work):
            start(work, as: jobs.add(.listener, traits: part.traits))
        }
        return nil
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
