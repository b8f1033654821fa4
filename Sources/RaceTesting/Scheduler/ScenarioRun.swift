#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    import Glibc
    import Synchronization

    /// One execution of a scenario. It owns every job, and runs them one at a time on its own thread.
    final class ScenarioRun: ScenarioHost {
        private struct TaskRecord {
            let id: UInt32
            /// The task's job. It is `nil` once the task has finished, since its memory may be
            /// gone.
            var job: UnownedJob?
        }

        private static let stepLimit = 100_000
        private static let key: pthread_key_t = {
            var key = pthread_key_t()
            pthread_key_create(&key, nil)
            return key
        }()

        /// The state that other threads use: the tasks of the current run, and whether another
        /// thread has woken one of them.
        private static let shared = Mutex((taskIDs: [UInt32](), wasWokenFromOutside: false))

        var locks = LockOrderTracker()
        var crashReporter: CrashReporter?
        /// The deadline of the sleep with a tolerance that the runtime is setting up.
        var sourceDeadline = UInt64.max
        /// A function that shows the self-test each job before anything relies on the job's layout.
        /// It returns whether to go on.
        var inspector: ((UnownedJob) -> Bool)?

        private let options: RaceOptions
        private let strategy: any SchedulingStrategy
        private let timeOrigin: VirtualTimeOrigin
        private let stepLog: StepLog?

        private(set) var result = ScenarioResult()
        private var queue = ReadyQueue()
        private var tasks: [TaskRecord] = []
        /// The executors of the job that is running, and of the jobs that it has preempted.
        private var busyExecutors: [JobExecutor] = []
        /// The options of the current step. They are properties so that every step reuses their
        /// storage.
        private var optionIndices: [Int] = []
        private var optionTasks: [Int] = []

        private var runningTask = 0
        private var stepCount = 0
        /// Whether the scenario has ended, so that the remaining jobs run only to be freed.
        private var isOver = false
        private var spentTimers: [ReadyQueue.Work] = []
        private var idleWaiters: [UnsafeContinuation<Void, Never>] = []

        init(
            options: RaceOptions, strategy: any SchedulingStrategy, timeOrigin: VirtualTimeOrigin,
            stepLog: StepLog?
        ) {
            self.options = options
            self.strategy = strategy
            self.timeOrigin = timeOrigin
            self.stepLog = stepLog
        }

        var unfinishedCount: Int { tasks.count { $0.job != nil } }

        /// The run on this thread.
        static var current: ScenarioRun? {
            guard let run = pthread_getspecific(key) else { return nil }
            return Unmanaged<ScenarioRun>.fromOpaque(run).takeUnretainedValue()
        }

        func perform(_ scenario: @escaping @MainActor () async throws -> Void) -> ScenarioResult {
            pthread_setspecific(Self.key, Unmanaged.passUnretained(self).toOpaque())
            crashReporter?.watch(self)
            Task(priority: .medium) { @MainActor in
                do { try await scenario() } catch {
                    ScenarioRun.current?.fail(.broken("The scenario threw \(error)"))
                }
                ScenarioRun.current?.isOver = true
            }
            while !isOver, stepCount < Self.stepLimit, step() {}
            if !isOver { fail(stepCount < Self.stepLimit ? .hang : .endless) }
            cancelRemainingTasks()
            let wasWoken = Self.shared.withLock { shared in
                shared.taskIDs.removeAll(keepingCapacity: true)
                return exchange(&shared.wasWokenFromOutside, with: false)
            }
            if wasWoken { fail(.escape("another thread woke one of its tasks")) }
            crashReporter?.watch(nil)
            pthread_setspecific(Self.key, nil)
            result.steps = stepLog?.steps ?? []
            return result
        }

        // MARK: Taking jobs

        /// Returns whether a run has taken the job. If not, the real executor must.
        static func claim(_ job: UnownedJob, for executor: JobExecutor) -> Bool {
            if let run = current { return run.claim(job, for: executor) }
            guard job.isTask else { return false }
            // The task is dropped: it must not go on beside the run that it belongs to.
            return shared.withLock { shared in
                let isOurs = shared.taskIDs.contains(job.taskID)
                if isOurs { shared.wasWokenFromOutside = true }
                return isOurs
            }
        }

        private func claim(_ job: UnownedJob, for executor: JobExecutor) -> Bool {
            if inspector?(job) == false { return true }
            let drained = job.isActorDrain ? job.drained : nil
            let actor = drained?.actor
            let work = drained?.job ?? job
            guard let task = work.isTask ? number(of: work) : runningTask else {
                fail(.escape("it woke a task that it had not started"))
                return false
            }
            if actor != nil { job.discardDrain() }
            if work.isTask, let timer = queue.takeTimer(of: task) { spentTimers.append(timer) }
            queue.add(
                ReadyQueue.QueuedJob(
                    work: .job(work), executor: actor.map(JobExecutor.actor) ?? executor,
                    task: task,
                    isInTransit: options.delaysHops && task == runningTask))
            return true
        }

        func addSleep(_ wake: ReadyQueue.Work, until deadline: UInt64) {
            let owner = UnownedJob.currentTask.flatMap(number) ?? runningTask
            // A sleep without end lasts a century, so that its timer is there to be freed.
            let due =
                timeOrigin.nanoseconds(until: deadline) ?? min(queue.now, .max / 2)
                + 3_000_000_000_000_000_000
            queue.add(
                ReadyQueue.QueuedJob(
                    work: wake, executor: .pool, task: owner, due: max(due, queue.now)))
        }

        /// Returns a task's number, or `nil` if the task is older than the run.
        private func number(of task: UnownedJob) -> Int? {
            let id = task.taskID
            var number = tasks.count - 1
            while number >= 0, tasks[number].id != id { number -= 1 }
            if number >= 0 { return number }
            guard tasks.isEmpty || id > tasks[0].id else { return nil }
            tasks.append(TaskRecord(id: id, job: task))
            Self.shared.withLock { $0.taskIDs.append(id) }
            return tasks.count - 1
        }

        // MARK: Running them

        /// Runs one job, and returns whether it did. At a preemption point it may choose not to.
        private func step() -> Bool {
            while case .wake(let wake, let context) = spentTimers.popLast() { wake(context) }
            if !idleWaiters.isEmpty, busyExecutors.isEmpty, queue.isIdle {
                idleWaiters.removeFirst().resume()
            }
            optionIndices.removeAll(keepingCapacity: true)
            optionTasks.removeAll(keepingCapacity: true)
            if !busyExecutors.isEmpty {
                optionIndices.append(-1)
                optionTasks.append(runningTask)
            }
            queue.listOptions(
                in: &optionIndices, &optionTasks, busyExecutors: busyExecutors,
                racesTimers: options.racesTimers)
            guard !optionIndices.isEmpty else { return false }
            var chosen = 0
            if optionIndices.count == 1, !isOver { strategy.willRunAlone(optionTasks[0]) }
            if optionIndices.count > 1, !isOver {
                chosen = strategy.chooseJob(among: optionTasks)
                result.choices.append(
                    ScenarioResult.RecordedChoice(index: chosen, task: optionTasks[chosen]))
            }
            guard optionIndices[chosen] >= 0 else { return false }
            execute(queue.take(optionIndices[chosen]))
            return true
        }

        private func execute(_ item: ReadyQueue.QueuedJob) {
            stepCount += 1
            crashReporter?.noteProgress()
            if !isOver {
                if item.task != result.taskOrder.last { result.switchCount += 1 }
                result.taskOrder.append(item.task)
                result.orderHash = (result.orderHash &* 31 &+ item.task &+ 1) &* 31 &+ queue.now
                if case .job(let job) = item.work, job.isTask {
                    stepLog?.record(job, item, at: queue.now)
                }
            }
            let preempted = exchange(&runningTask, with: item.task)
            busyExecutors.append(item.executor)
            switch item.work {
            case .wake(let wake, let context): wake(context)
            case .job(let job) where job.isTask:
                if job.runTask(at: item.executor) { tasks[item.task].job = nil }
            case .job(let job): job.run(at: item.executor)
            }

            busyExecutors.removeLast()
            runningTask = preempted
        }

        /// Cancels the tasks that are left, and lets them end, so that they do not pile up.
        private func cancelRemainingTasks() {
            isOver = true
            // Work that has escaped may be in any state, and its cancellation handlers can block.
            guard result.problem?.isEscape != true else { return }
            var cancelledCount = 0
            var stepsLeft = 1000 + 100 * tasks.count
            repeat {
                while cancelledCount < tasks.count {
                    if let job = tasks[cancelledCount].job, !job.isChildTask { job.cancelTask() }
                    cancelledCount += 1
                }
                stepsLeft -= 1
            } while stepsLeft > 0 && step()
        }

        // MARK: What the scenario does

        func fail(_ problem: ScenarioResult.ScenarioProblem) {
            // An escape replaces any problem that it may have caused, and counts even after the
            // scenario has ended.
            guard !isOver || (problem.isEscape && result.problem?.isEscape != true) else { return }
            result.problem = problem
            isOver = true
            guard let stepLog, problem == .hang || problem == .endless else { return }
            result.waiting = tasks.enumerated().compactMap { number, task in
                task.job.map { stepLog.location(of: $0, number: number) }
            }
        }

        func resumeWhenIdle(_ continuation: UnsafeContinuation<Void, Never>) {
            idleWaiters.append(continuation)
        }

        func chooseValue(count: Int) -> Int {
            guard count > 1, !isOver else { return 0 }
            let index = strategy.chooseValue(count: count)
            result.choices.append(ScenarioResult.RecordedChoice(index: index, task: nil))
            return index
        }

        func note(_ text: @autoclosure () -> String) {
            if !isOver, let stepLog { stepLog.note(text()) }
        }

        func preempt() {
            guard !busyExecutors.isEmpty, locks.holdsNone else { return }
            let before = stepCount
            while !isOver, stepCount < Self.stepLimit, step() {}
            if stepCount > before {
                note("task \(runningTask + 1) goes on from where it was preempted")
            }
        }

        func time(on clock: clockid_t) -> timespec? {
            timeOrigin.time(on: clock, after: queue.now)
        }

        func didCancelTask() {
            if options.preemptsAtLocks { preempt() }
        }

        func willLock(_ lock: Int) {
            if options.preemptsAtLocks { preempt() }
            let actor: Int? =
                switch busyExecutors.last {
                case .actor(let actor): Int(bitPattern: actor)
                case .mainActor: 0
                case .pool, nil: nil
                }
            if locks.take(lock, task: runningTask, actor: actor), options.preemptsAtLocks {
                fail(.lockOrder)
            }
        }
    }
#endif
