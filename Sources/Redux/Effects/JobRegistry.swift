/// The live effects of one store. Freeing it cancels them.
@MainActor
@usableFromInline
final class JobRegistry {
    let clock: EffectClock
    private var jobs: [Int: Job] = [:]
    private var serialsByID: [EffectID: Set<Int>] = [:]
    private var nextSerial: Int = 0

    @usableFromInline
    init(clock: EffectClock) {
        self.clock = clock
    }

    isolated deinit {
        cancelAll()
    }

    /// Oldest first.
    var all: [Job] {
        jobs.values.sorted { $0.serial < $1.serial }
    }

    var isEmpty: Bool {
        jobs.isEmpty && serialsByID.isEmpty
    }

    func add(ids: [EffectID], describeWork: @escaping @MainActor () -> String) -> Job {
        let job = Job(serial: nextSerial, ids: ids, registry: self, describeWork: describeWork)
        nextSerial += 1
        jobs[job.serial] = job
        for id in ids {
            serialsByID[id, default: []].insert(job.serial)
        }
        return job
    }

    func remove(_ job: Job) {
        jobs[job.serial] = nil
        for id in job.ids {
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
        for job in all {
            job.cancel()
        }
    }
}
