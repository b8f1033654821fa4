extension Store {
    /// Starts `effect`. It can be cancelled from the moment that this returns.
    @inlinable
    public func run(_ effect: Effect<Action>) {
        guard let parts = effect.parts else { return }
        for part in parts {
            start(part)
        }
    }

    /// The unfinished effects, oldest first.
    package var runningEffects: [EffectSummary] {
        jobs.all.map(\.summary)
    }

    /// Cancels every effect, as freeing the store would.
    package func cancelEffects() {
        jobs.cancelAll()
    }

    @usableFromInline
    func start(_ part: Effect<Action>.Part) {
        switch part.operation {
        case .cancel(let id):
            jobs.cancel(id)
        case .send(let action):
            let job = jobs.add(ids: part.ids) { "the action \(action)" }
            dispatch(action, if: job.finish)
        case .delay(let delay, let action):
            let job = jobs.add(ids: part.ids) { "the delayed action \(action)" }
            job.setTimer(after: delay) { [weak self] in self?.dispatch(action, if: job.finish) }
        case .run(let work, let deadline):
            let job = jobs.add(ids: part.ids) { "asynchronous work" }
            job.runsToItsEnd = part.runsToItsEnd
            if let deadline {
                job.setTimer(after: deadline.limit) { [weak self] in
                    job.hasTimedOut = true
                    job.cancel()
                    if !job.isGivenUp, let action = deadline.action() { self?.dispatch(action) }
                }
            }
            job.start { [weak self] in
                await work { action in
                    // A task that a subscriber starts meanwhile is no child of this effect.
                    Job.$current.withValue(nil) {
                        self?.dispatch(action) { job.isLive && !job.isGivenUp }
                    }
                }
            }
        }
    }
}
