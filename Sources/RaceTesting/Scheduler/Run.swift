#if os(Linux) && arch(x86_64) && canImport(Glibc) && compiler(>=6.3) && !compiler(>=6.4) && !RACE_TESTING_UNSUPPORTED
    import Glibc
    import Synchronization

    /// One execution of a scenario. It owns every job, and runs them one at a time on its own thread.
    final class Run: ScenarioHost {
        private struct TaskRecord {
            let id: UInt32
            /// `nil` once the task has finished, and its memory may be gone.
            var job: UnownedJob?
        }

        private static let stepLimit = 100_000
        private static let key: pthread_key_t = {
            var key = pthread_key_t()
            pthread_key_create(&key, nil)
            return key
        }()

        /// For other threads: the tasks of the run under way, and whether one of them has woken any.
        private static let shared = Mutex((taskIDs: [UInt32](), wasWokenFromOutside: false))

        var locks = LockLedger()
        var lastWords: LastWords?
        /// Lets the self-test see each job before anything relies on its layout. Returns whether to go on.
        var inspector: ((UnownedJob) -> Bool)?

        private let options: RaceOptions
        private let strategy: any Strategy
        private let epoch: Epoch
        private let narrator: Narrator?

        // Checking these took a fifth of a search, and no access to one lasts while a job runs.
        @exclusivity(unchecked) private(set) var outcome = Outcome()
        @exclusivity(unchecked) private var agenda = Agenda()
        @exclusivity(unchecked) private var tasks: [TaskRecord] = []
        /// The places of the job that is running, and of those that it has preempted.
        @exclusivity(unchecked) private var busy: [Place] = []
        /// Kept for their storage.
        @exclusivity(unchecked) private var optionIndices: [Int] = []
        @exclusivity(unchecked) private var optionTasks: [Int] = []

        private var runningTask = 0
        private var stepCount = 0
        /// Set when the scenario has ended, and what is left is only being cleared away.
        private var isOver = false
        private var spentTimers: [UnownedJob] = []
        private var idleWaiters: [UnsafeContinuation<Void, Never>] = []

        init(options: RaceOptions, strategy: any Strategy, epoch: Epoch, narrator: Narrator?) {
            (self.options, self.strategy, self.epoch, self.narrator) = (
                options, strategy, epoch, narrator
            )
        }

        var unfinishedCount: Int { tasks.count { $0.job != nil } }

        /// The run on this thread.
        static var current: Run? {
            guard let run = pthread_getspecific(key) else { return nil }
            return Unmanaged<Run>.fromOpaque(run).takeUnretainedValue()
        }

        @MainActor
        func perform(_ scenario: @escaping @MainActor () async throws -> Void) -> Outcome {
            pthread_setspecific(Self.key, Unmanaged.passUnretained(self).toOpaque())
            lastWords?.watch(self)
            Task(priority: .medium) {
                do { try await scenario() } catch {
                    Run.current?.fail(.broken("The scenario threw \(error)"))
                }
                Run.current?.isOver = true
            }
            while !isOver, stepCount < Self.stepLimit, step() {}
            if !isOver { fail(stepCount < Self.stepLimit ? .hang : .endless) }
            clearAway()
            let wasWoken = Self.shared.withLock { shared in
                shared.taskIDs.removeAll(keepingCapacity: true)
                return exchange(&shared.wasWokenFromOutside, with: false)
            }
            if wasWoken { fail(.escape("another thread woke one of its tasks")) }
            lastWords?.watch(nil)
            pthread_setspecific(Self.key, nil)
            outcome.story = narrator?.story ?? []
            return outcome
        }

        // MARK: Taking jobs

        /// Returns whether a run has taken the job. If not, the real executor must.
        static func claim(_ job: UnownedJob, for place: Place) -> Bool {
            if let run = current { return run.claim(job, for: place) }
            guard job.isTask else { return false }
            // The task is dropped: it must not go on beside the run that it belongs to.
            return shared.withLock { shared in
                let isOurs = shared.taskIDs.contains(job.taskID)
                if isOurs { shared.wasWokenFromOutside = true }
                return isOurs
            }
        }

        private func claim(_ job: UnownedJob, for place: Place) -> Bool {
            if inspector?(job) == false { return true }
            let drained = job.isActorDrain ? job.drained : nil
            let (actor, work) = (drained?.actor, drained?.job ?? job)
            guard let task = work.isTask ? number(of: work) : runningTask else {
                fail(.escape("it woke a task that it had not started"))
                return false
            }
            if actor != nil { job.discardDrain() }
            if work.isTask, let timer = agenda.takeTimer(of: task) { spentTimers.append(timer) }
            agenda.add(
                Agenda.Item(
                    job: work, place: actor.map(Place.actor) ?? place, task: task,
                    isInTransit: options.delaysHops && task == runningTask))
            return true
        }

        func addTimer(_ job: UnownedJob, after delay: Duration) {
            // A century is for ever, and keeps the sum in range.
            let (seconds, attoseconds) = min(max(delay, .zero), .seconds(3_000_000_000)).components
            let due =
                min(agenda.now, .max / 2) + Int(seconds) * 1_000_000_000
                + Int(attoseconds / 1_000_000_000)
            let owner = UnownedJob.currentTask.flatMap(number) ?? runningTask
            agenda.add(Agenda.Item(job: job, place: .pool, task: owner, due: due))
        }

        /// `nil` for a task that is older than the run.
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
            while let timer = spentTimers.popLast() { timer.run(at: .pool) }
            if !idleWaiters.isEmpty, busy.isEmpty, agenda.isIdle {
                idleWaiters.removeFirst().resume()
            }
            optionIndices.removeAll(keepingCapacity: true)
            optionTasks.removeAll(keepingCapacity: true)
            if !busy.isEmpty {
                optionIndices.append(-1)
                optionTasks.append(runningTask)
            }
            agenda.listOptions(
                in: &optionIndices, &optionTasks, busy: busy, racesTimers: options.racesTimers)
            guard !optionIndices.isEmpty else { return false }
            var chosen = 0
            if optionIndices.count == 1, !isOver { strategy.willRunAlone(optionTasks[0]) }
            if optionIndices.count > 1, !isOver {
                chosen = follow(strategy.chooseJob(among: optionTasks))
                outcome.choices.append(Outcome.Choice(index: chosen, task: optionTasks[chosen]))
            }
            guard optionIndices[chosen] >= 0 else { return false }
            execute(agenda.take(optionIndices[chosen]))
            return true
        }

        private func execute(_ item: Agenda.Item) {
            let isTask = item.due == nil && item.job.isTask
            stepCount += 1
            lastWords?.noteProgress()
            if !isOver {
                if item.task != outcome.trail.last { outcome.switchCount += 1 }
                outcome.trail.append(item.task)
                outcome.digest = (outcome.digest &* 31 &+ item.task &+ 1) &* 31 &+ agenda.now
                if isTask { narrator?.tell(item, at: agenda.now) }
            }
            let preempted = exchange(&runningTask, with: item.task)
            busy.append(item.place)
            if !isTask {
                item.job.run(at: item.place)
            } else if item.job.runTask(at: item.place) {
                tasks[item.task].job = nil
            }
            busy.removeLast()
            runningTask = preempted
        }

        /// Cancels the tasks that are left, and lets them end, so that they do not pile up.
        private func clearAway() {
            isOver = true
            // What has escaped may be in the middle of anything, and its cancellation handlers can block.
            guard outcome.problem?.isEscape != true else { return }
            var (cancelledCount, stepsLeft) = (0, 1000 + 100 * tasks.count)
            repeat {
                while cancelledCount < tasks.count {
                    if let job = tasks[cancelledCount].job, !job.isChildTask { job.cancelTask() }
                    cancelledCount += 1
                }
                stepsLeft -= 1
            } while stepsLeft > 0 && step()
        }

        private func follow(_ choice: Int?) -> Int {
            if choice == nil { fail(.divergence) }
            return choice ?? 0
        }

        // MARK: What the scenario does

        func fail(_ problem: Outcome.Problem) {
            // An escape outranks whatever it may have caused, and counts even while clearing away.
            guard !isOver || (problem.isEscape && outcome.problem?.isEscape != true) else { return }
            (outcome.problem, isOver) = (problem, true)
            guard let narrator, problem == .hang || problem == .endless else { return }
            outcome.waiting = tasks.enumerated().compactMap { number, task in
                task.job.map { narrator.whereabouts(of: $0, number: number) }
            }
        }

        func resumeWhenIdle(_ continuation: UnsafeContinuation<Void, Never>) {
            idleWaiters.append(continuation)
        }

        func chooseValue(count: Int) -> Int {
            guard count > 1, !isOver else { return 0 }
            let index = follow(strategy.chooseValue(count: count))
            outcome.choices.append(Outcome.Choice(index: index, task: nil))
            return index
        }

        func note(_ text: @autoclosure () -> String) {
            if !isOver, let narrator { narrator.note(text()) }
        }

        func preempt() {
            guard !busy.isEmpty, locks.holdsNone else { return }
            let before = stepCount
            while !isOver, stepCount < Self.stepLimit, step() {}
            if stepCount > before {
                note("task \(runningTask + 1) goes on from where it was preempted")
            }
        }

        func time(on clock: clockid_t) -> timespec? {
            epoch.time(on: clock, after: agenda.now)
        }

        func didCancelTask() {
            if options.preemptsAtLocks { preempt() }
        }

        func willLock(_ lock: Int) {
            if options.preemptsAtLocks { preempt() }
            let actor: Int? =
                switch busy.last {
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
