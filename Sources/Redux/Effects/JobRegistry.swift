/// The live effects of one store. Freeing it cancels them.
@MainActor
@usableFromInline
final class JobRegistry {
    let clock: EffectClock
    private var jobs: [Int: Job] = [:]
    private var serialsByID: [EffectID: Set<Int>] = [:]
    private var nextSerial: Int = 0
    private var scopeCount: Int = 0

    @usableFromInline
    init(clock: EffectClock) {
        self.clock = clock
    }

    deinit {
        if jobs.isEmpty { return }
        System.onMainActor { [jobs] in Self.cancel(jobs) }
    }

    /// Oldest first.
    var all: [Job] {
        jobs.values.sorted { $0.serial < $1.serial }
    }

    var isEmpty: Bool {
        jobs.isEmpty && serialsByID.isEmpty
    }

    func add(_ work: Job.Work, traits: EffectTraits) -> Job {
        let job = Job(work, traits: traits, serial: nextSerial, registry: self)
        nextSerial += 1
        jobs[job.serial] = job
        for id in traits.ids {
            serialsByID[id, default: []].insert(job.serial)
        }
        return job
    }

    /// A number for a child's ids, which no other child of this store has.
    func addScope() -> Int {
        scopeCount += 1
        return scopeCount
    }

    func remove(_ job: Job) {
        jobs[job.serial] = nil
        for id in job.traits.ids {
            serialsByID[id]?.remove(job.serial)
            if serialsByID[id]?.isEmpty == true { serialsByID[id] = nil }
        }
    }

    func cancel(_ id: EffectID) {
        for serial in serialsByID.removeValue(forKey: id)?.sorted() ?? [] {
            jobs[serial]?.giveUp()
        }
    }

    func cancelAll() {
        Self.cancel(jobs)
    }

    private static func cancel(_ jobs: [Int: Job]) {
        for (_, job) in jobs.sorted(by: { $0.key < $1.key }) {
            job.cancel()
        }
    }
}
