#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    // This file reads the private layouts of the runtime's jobs, tasks and actors. `SelfTest`
    // checks each of them.

    @_silgen_name("_swift_concurrency_debug_asyncTaskSize")
    private nonisolated(unsafe) var asyncTaskSize: Int

    /// The executor of a job. The pool runs its jobs in any order, and the others run theirs one at
    /// a time.
    enum JobExecutor: Equatable {
        case pool, mainActor
        case actor(UnsafeMutableRawPointer)
        case serialQueue(SystemQueue)
    }

    extension UnownedJob {
        private static let actorOffset = 0x40
        private static let newestJobOffset = 0x28

        init(address: UnsafeMutableRawPointer) {
            self = unsafeBitCast(address, to: UnownedJob.self)
        }

        private var address: UnsafeMutableRawPointer {
            unsafeBitCast(self, to: UnsafeMutableRawPointer.self)
        }

        private var flags: UInt32 { address.load(fromByteOffset: 0x20, as: UInt32.self) }

        /// Whether the job is a task, and not a yield, an isolated `deinit` or an actor's drain.
        var isTask: Bool { flags & 0xFF == 0 }
        /// Whether the job is a drain, which an idle default actor enqueues to run the jobs that it
        /// is given.
        var isActorDrain: Bool { flags & 0xFF == 193 }
        var isChildTask: Bool { flags & (1 << 24) != 0 }
        private var isGroupChild: Bool { flags & (1 << 26) != 0 }
        /// Whether the task is an `async let`, which lives in its parent's memory and is not
        /// reference counted.
        var isAsyncLet: Bool { flags & (1 << 28) != 0 }
        var taskPriority: TaskPriority { TaskPriority(rawValue: priority.rawValue) }
        /// The task's id, which grows with each task that the process starts.
        var taskID: UInt32 { address.load(fromByteOffset: 0x24, as: UInt32.self) }

        /// Whether the task has finished. Its status is stored after the task itself and the parts
        /// that only a child has.
        var isFinishedTask: Bool {
            let offset = asyncTaskSize + (isChildTask ? 16 : 0) + (isGroupChild ? 8 : 0)
            return address.load(fromByteOffset: offset, as: Int.self) & 3 != 0
        }

        static var currentTask: UnownedJob? {
            withUnsafeCurrentTask { $0.map { unsafeBitCast($0, to: UnownedJob.self) } }
        }

        /// The actor of a drain, and the one job that the actor holds.
        var drained: (actor: UnsafeMutableRawPointer, job: UnownedJob) {
            let actor = address.load(
                fromByteOffset: Self.actorOffset, as: UnsafeMutableRawPointer.self)
            return (actor, actor.load(fromByteOffset: Self.newestJobOffset, as: UnownedJob.self))
        }

        /// Returns whether ``drained`` would be right, without following any pointer that may be
        /// wrong.
        func isDrain(of actor: AnyObject, holding job: UnownedJob) -> Bool {
            isActorDrain
                && address.load(fromByteOffset: Self.actorOffset, as: UnsafeMutableRawPointer?.self)
                    == Unmanaged.passUnretained(actor).toOpaque()
                && drained.job.address == job.address
        }

        /// Empties a drain's actor and lets the drain find nothing, so that the actor is idle again.
        func discardDrain() {
            drained.actor.storeBytes(of: 0, toByteOffset: Self.newestJobOffset, as: Int.self)
            original.runJob(address, 0, 0)
        }

        /// The address at which a suspended task will resume, followed by that of each of its
        /// callers.
        var resumePoints: [UInt] {
            var points = [address.load(fromByteOffset: 0x38, as: UInt.self)]
            var context = address.load(fromByteOffset: 0x40, as: UnsafeRawPointer?.self)
            while let frame = context, points.count < 64 {
                points.append(frame.load(fromByteOffset: 8, as: UInt.self))
                context = frame.load(as: UnsafeRawPointer?.self)
            }
            return points
        }

        /// Runs the job on `executor`. No hop to another executor happens inline, so each hop is a
        /// choice.
        func run(at executor: JobExecutor) {
            switch executor {
            case .pool, .serialQueue: original.runJobOnPool(address, 0, 0)
            case .actor(let actor): original.runJob(address, Int(bitPattern: actor), 0)
            case .mainActor:
                let (main, witness) = unsafeBitCast(
                    MainActor.sharedUnownedExecutor, to: (Int, Int).self)
                original.runJob(address, main, witness)
            }
        }

        /// Returns whether `run`, which runs this task's job, finishes the task.
        func isFinished(by run: () -> Void) -> Bool {
            let kept = isAsyncLet ? nil : Unmanaged<AnyObject>.fromOpaque(address).retain()
            defer { kept?.release() }
            run()
            return isFinishedTask
        }

        func cancelTask() {
            unsafeBitCast(self, to: UnsafeCurrentTask.self).cancel()
        }
    }
#endif
