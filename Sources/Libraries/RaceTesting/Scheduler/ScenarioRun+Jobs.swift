#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    /// How a run chooses its next job, and the thread for it.
    extension ScenarioRun {
        /// Runs jobs until the scenario ends or none is left. Call it on the search's own thread.
        func runJobs() {
            while true {
                mainWorker.pass(to: chooseWorker())
                guard let (_, job) = mainWorker.next.take() else { return }
                execute(job)
            }
        }

        /// Chooses what runs next, and returns the worker that must get the baton.
        func chooseWorker() -> Worker {
            worker = nextWorker()
            return worker
        }

        private func nextWorker() -> Worker {
            if paused.isEmpty, stepsLeft <= 0 || isOver && !isCancellingTasks { return mainWorker }
            while case .wake(let wake, let context) = spentTimers.popLast() { wake(context) }
            if !idleWaiters.isEmpty, isIdle { idleWaiters.removeFirst().resume() }
            optionIndices.removeAll(keepingCapacity: true)
            optionTasks.removeAll(keepingCapacity: true)
            // The paused jobs come first, with negative indices.
            for (index, job) in paused.enumerated() where job.canGoOn {
                optionIndices.append(~index)
                optionTasks.append(job.task)
            }
            queue.listOptions(
                in: &optionIndices, &optionTasks, busyExecutors: busyExecutors,
                racesTimers: options.racesTimers || isOver)
            guard !optionIndices.isEmpty else { return endDeadlock() }
            let index = optionIndices[chooseOption()]
            guard index < 0 else { return worker(for: queue.take(index)) }
            let job = paused.remove(at: ~index)
            if job.task != result.taskOrder.last { noteStep(of: job.task) }
            return job.worker
        }

        /// Whether nothing can run until time passes.
        private var isIdle: Bool {
            if paused.isEmpty { return queue.isIdle }
            return !paused.contains(where: \.canGoOn) && (queue.isIdle || !hasReadyJob())
        }

        private func chooseOption() -> Int {
            guard !isOver else { return 0 }
            guard optionTasks.count > 1 else {
                strategy.willRunAlone(optionTasks[0])
                return 0
            }
            let chosen = strategy.chooseJob(among: optionTasks)
            if let stepLog, stepLog.turningPoint == result.choices.count {
                stepLog.markTurningPoint(task: optionTasks[chosen])
            }
            result.choices.append(
                ScenarioResult.RecordedChoice(index: chosen, task: optionTasks[chosen]))
            return chosen
        }

        private func worker(for job: ReadyQueue.QueuedJob) -> Worker {
            if case .turn(let waiter) = job.work {
                let index = paused.firstIndex { $0.worker === waiter }
                return index.map { paused.remove(at: $0).worker } ?? nextWorker()
            }
            let worker =
                job.executor == .mainActor ? mainWorker : memory.idleWorkers.popLast() ?? .start()
            worker.next = (self, job)
            return worker
        }

        /// No job can run. If any are waiting, the run fails, and they go on one by one without what
        /// they wait for, so that their threads are freed.
        private func endDeadlock() -> Worker {
            guard let job = paused.popLast() else { return mainWorker }
            if case .signal = job.wait, job.worker !== mainWorker {
                // Such a job may wait again and again, so its thread is left where it is.
                fail(
                    isOver && result.problem == nil
                        ? .escape("a job never stops waiting for a semaphore or a group")
                        : .deadlock)
                return nextWorker()
            }
            if result.problem == nil { result.problem = .deadlock }
            isOver = true
            isEndingDeadlock = true
            return job.worker
        }

        func execute(_ item: ReadyQueue.QueuedJob) {
            noteStep(of: item.task)
            stepLog?.beginStep(item, at: queue.now)
            runningTask = item.task
            occupy(item.executor) {
                switch item.work {
                case .job(let job) where job.isTask:
                    if job.isFinished(by: { job.run(at: item.executor) }) {
                        tasks.jobs[item.task] = nil
                    }
                case .job(let job): job.run(at: item.executor)
                case .block(let block) where item.due != nil: enqueue(block, number: item.task)
                case .block(let block): run(block)
                case .wake(let wake, let context): wake(context)
                case .turn: break
                }
                // A job that could have run beside this one could have raced with it on a `Mutex`.
                skipSwitch(besides: item.task)
            }
            stepLog?.endStep()
        }

        func occupy(_ executor: JobExecutor, during body: () -> Void) {
            busyExecutors.append(executor)
            body()
            if let index = busyExecutors.lastIndex(of: executor) { busyExecutors.remove(at: index) }
        }

        /// Notes that another job could have run here, where the search cannot switch to it.
        func skipSwitch(besides own: Int? = nil) {
            guard !result.didSkipSwitch, !isOver else { return }
            result.didSkipSwitch = !paused.isEmpty || hasReadyJob(besides: own)
        }

        private func hasReadyJob(besides own: Int? = nil) -> Bool {
            var indices: [Int] = []
            var tasks: [Int] = []
            queue.listOptions(
                in: &indices, &tasks, busyExecutors: busyExecutors, racesTimers: options.racesTimers
            )
            // A timer that is not due is listed only because nothing else is.
            return zip(indices, tasks).contains {
                $1 != own && (options.racesTimers || queue.isDue($0))
            }
        }

        private func noteStep(of task: Int) {
            stepsLeft -= 1
            crashReporter?.noteProgress()
            guard !isOver else { return }
            if task != result.taskOrder.last { result.switchCount += 1 }
            result.taskOrder.append(task)
            result.orderHash = (result.orderHash &* 31 &+ task &+ 1) &* 31 &+ queue.now
        }
    }
#endif
