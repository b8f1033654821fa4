#if os(Linux) && arch(x86_64) && canImport(Glibc) && compiler(>=6.3) && !compiler(>=6.4) && !RACE_TESTING_UNSUPPORTED
    @_spi(ExperimentalCustomExecutors) @_spi(ExperimentalScheduling) import _Concurrency

    /// Runs when the program is loaded, before it has threads: replacing the executors is not atomic.
    @section(".init_array") @used
    private let installExecutors: @convention(c) () -> Void = {
        _createExecutors(factory: PoolRouter.self)
    }

    /// Stands in for the global executor. A job goes to the run on the calling thread, if there is one,
    /// and otherwise to the real executor.
    private final class PoolRouter: TaskExecutor, SchedulingExecutor, ExecutorFactory {
        static let mainExecutor: any MainExecutor = MainRouter.shared
        static let defaultExecutor: any TaskExecutor = PoolRouter()

        private let real = PlatformExecutorFactory.defaultExecutor

        private var realTimers: any SchedulingExecutor {
            guard let timers = real as? any SchedulingExecutor else {
                fatalError("RaceTesting: the global executor has no timers")
            }
            return timers
        }

        func enqueue(_ job: consuming ExecutorJob) {
            let job = UnownedJob(job)
            if !ScenarioRun.claim(job, for: .pool) { real.enqueue(job) }
        }

        func enqueue<C: Clock>(
            _ job: consuming ExecutorJob, after delay: C.Duration, tolerance: C.Duration?, clock: C
        ) {
            guard let run = ScenarioRun.current, let duration = delay as? Duration else {
                return realTimers.enqueue(job, after: delay, tolerance: tolerance, clock: clock)
            }
            run.addTimer(UnownedJob(job), after: duration)
        }

        func enqueue<C: Clock>(
            _ job: consuming ExecutorJob, at instant: C.Instant, tolerance: C.Duration?, clock: C
        ) {
            guard ScenarioRun.current != nil else {
                return realTimers.enqueue(job, at: instant, tolerance: tolerance, clock: clock)
            }
            enqueue(job, after: clock.now.duration(to: instant), tolerance: tolerance, clock: clock)
        }
    }

    /// Stands in for the main actor's executor, as `PoolRouter` does for the global one.
    final class MainRouter: MainExecutor {
        static let shared = MainRouter()

        private let real = PlatformExecutorFactory.mainExecutor

        func enqueue(_ job: consuming ExecutorJob) {
            let job = UnownedJob(job)
            if !ScenarioRun.claim(job, for: .mainActor) { real.enqueue(ExecutorJob(job)) }
        }

        func run() throws {
            try real.run()
        }

        func stop() {
            real.stop()
        }

        /// Every job of a run passes this check, since the run's thread is that of the main queue.
        func checkIsolated() {
            real.checkIsolated()
        }
    }
#endif
