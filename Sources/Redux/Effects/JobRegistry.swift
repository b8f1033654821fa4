/// The live effects of one store.
@MainActor
@usableFromInline
final class JobRegistry {
    let clock: EffectClock
    @usableFromInline let isExplored: Bool
    /// In no order. Each job knows its place, so that it can leave in constant time.
    #if !DEBUG
        @exclusivity(unchecked)
    #endif
    private var jobs: [Job] = []
    /// Jobs that have finished stay here until the id has no others, or the list is swept.
    #if !DEBUG
        @exclusivity(unchecked)
    #endif
    private var jobsByID: [EffectID: (jobs: [Job], liveCount: Int)] = [:]
    private var nextSerial = 0
    private var scopeCount = 0

    @usableFromInline
    init(clock: EffectClock) {
        self.clock = clock
        isExplored = clock.turns.conductor != nil
    }

    /// Oldest first.
    var all: [Job] {
        jobs.sorted { $0.serial < $1.serial }
    }

    var changeCount: Int { 2 * nextSerial - jobs.count }

    var isEmpty: Bool {
        jobs.isEmpty && jobsByID.isEmpty
    }

    @usableFromInline
    func add(_ work: Job.Work, traits: EffectTraits) -> Job {
        let job = Job(work, traits: traits, serial: nextSerial, registry: self)
        nextSerial += 1
        job.place = jobs.count
        jobs.append(job)
        for id in traits.ids {
            Self.add(job, to: &jobsByID[id, default: ([], 0)])
        }
        return job
    }

    /// A number for a child's ids, which no other child of this store has.
    func addScope() -> Int {
        scopeCount += 1
        return scopeCount
    }

    func remove(_ job: Job) {
        let last = jobs.removeLast()
        if last !== job { (jobs[job.place], last.place) = (last, job.place) }
        for id in job.traits.ids {
            guard let index = jobsByID.index(forKey: id) else { continue }
            jobsByID.values[index].liveCount -= 1
            if jobsByID.values[index].liveCount == 0 { jobsByID.remove(at: index) }
        }
    }

    @usableFromInline
    func cancel(_ id: EffectID) {
        for job in jobsByID[id]?.jobs ?? [] {
            job.giveUp()
        }
    }

    func cancelAll() {
        for job in all {
            job.cancel()
        }
    }

    private static func add(_ job: Job, to group: inout (jobs: [Job], liveCount: Int)) {
        if group.jobs.count > 2 * group.liveCount { group.jobs.removeAll { !$0.isLive } }
        group.jobs.append(job)
        group.liveCount += 1
    }
}
