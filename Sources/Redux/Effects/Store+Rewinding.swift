/// Lets the explorer take a step back instead of replaying a whole path.
///
/// A suspended task cannot be copied, but one that has only sent a request can be started again.
/// The caller must know that of every effect, and must put the fakes back itself.
extension Store {
    /// Returns a function that comes back to this moment, given the effects that have run since.
    package func checkpoint() -> (_ woken: [Job]) -> Void {
        let (state, time, records) = (state, clock.now, jobs.records)
        return { [self] woken in
            clock.rewind(to: time)
            jobs.restore(records, undoing: woken)
            mirror(state)
        }
    }
}

private struct JobRecord {
    let job: Job
    let isGivenUp: Bool
    let timer: TimerQueue.Timer?
    let startAgain: (@MainActor () -> Job?)?
}

extension JobRegistry {
    fileprivate var records: [JobRecord] {
        all.map {
            JobRecord(job: $0, isGivenUp: $0.isGivenUp, timer: $0.timer, startAgain: $0.startAgain)
        }
    }

    fileprivate func restore(_ records: [JobRecord], undoing run: [Job]) {
        for job in all
        where run.contains(where: { $0 === job }) || !records.contains(where: { $0.job === job }) {
            job.cancel()
        }
        for record in records {
            if record.job.isLive {
                record.job.isGivenUp = record.isGivenUp
            } else if let job = record.startAgain?() {
                job.isGivenUp = record.isGivenUp
                job.timer = job.timer.flatMap { timer in
                    record.timer.flatMap { clock.move(timer, toPlaceOf: $0) }
                }
                job.timer?.owner = job
            }
        }
    }
}
