/// The live effects of one store. Freeing it cancels them.
@MainActor
@usableFromInline
final class JobRegistry {
    let clock: EffectClock
    private var jobs: [Int: Job] = [:]
    private var serialsByID: [EffectID: [Int]] = [:]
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
            serialsByID[id, default: []].append(job.serial)
        }
        return job
    }

    func remove(_ job: Job) {
        jobs[job.serial] = nil
        for id in job.ids {
            let others = serialsByID[id]?.filter { $0 != job.serial } ?? []
            serialsByID[id] = others.isEmpty ? nil : others
        }
    }

    func cancel(_ id: EffectID) {
        for serial in serialsByID.removeValue(forKey: id) ?? [] {
            jobs[serial]?.cancel()
        }
    }

    func cancelAll() {
        for job in all {
            job.cancel()
        }
    }
}
