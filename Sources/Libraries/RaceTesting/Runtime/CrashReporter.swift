#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    import Dispatch
    import Glibc
    import Synchronization

    /// Prints the schedule of a run that traps or blocks its thread, since no report will follow.
    /// If the run is a replay, it prints the story so far too.
    final class CrashReporter: Sendable {
        private static let traps: [Int32] = [SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV]

        /// The previous action of each signal. The handlers are installed once, and stay.
        private static let earlierActions: [Int32: sigaction] = traps.reduce(
            into: [:]) { earlier, number in
                var action = sigaction()
                action.sa_flags = SA_ONSTACK
                action.__sigaction_handler.sa_handler = { CrashReporter.didTrap($0) }
                sigaction(number, &action, &earlier[number, default: sigaction()])
            }

        private let site: String
        private let blockingLimit: @Sendable () -> Duration
        private let progress = Atomic(0)
        /// The address of the run under way, or 0.
        private let run = Mutex(0)
        private let isStopped = DispatchSemaphore(value: 0)

        init(site: String, blockingLimit: @escaping @Sendable () -> Duration) {
            self.site = site
            self.blockingLimit = blockingLimit
            _ = Self.earlierActions
            // The watch has a thread of its own, because Dispatch's threads may all be blocked too.
            pthread_detach(Self.startThread { self.watchForBlocking() })
        }

        func stop() {
            isStopped.signal()
        }

        func watch(_ run: ScenarioRun?) {
            let address = run.map { Int(bitPattern: Unmanaged.passUnretained($0).toOpaque()) } ?? 0
            self.run.withLock { $0 = address }
        }

        func noteProgress() {
            progress.wrappingAdd(1, ordering: .relaxed)
        }

        /// Ends the process if one job blocks for too long. It counts ticks and not time, so that a
        /// stop in the debugger does not count.
        private func watchForBlocking() {
            var seen = 0
            var stillCount = 0
            while isStopped.wait(timeout: .now() + blockingLimit() / .seconds(20)) == .timedOut {
                let count = progress.load(ordering: .relaxed)
                stillCount = count == seen ? stillCount + 1 : 0
                seen = count
                run.withLock { address in
                    guard let pointer = UnsafeRawPointer(bitPattern: address) else {
                        stillCount = 0
                        return
                    }
                    guard stillCount >= 20 else { return }
                    // The run is in one job all this time, so its choices are not changing.
                    report(
                        "blocked its thread for \(blockingLimit()), so the process ends",
                        in: Unmanaged.fromOpaque(pointer).takeUnretainedValue())
                    abort()
                }
            }
        }

        /// Reports a trap and restores the previous handler, under which the faulty instruction
        /// then runs again.
        private static func didTrap(_ number: Int32) {
            if let run = exchange(&ScenarioRun.current, with: nil) {
                // A signal's stack is too small for writing a story. The alarm ends the process if
                // the trap has left a lock held that the writing needs.
                alarm(20)
                pthread_join(startThread { run.crashReporter?.report("trapped", in: run) }, nil)
                alarm(0)
            }
            var earlier = earlierActions[number] ?? sigaction()
            sigaction(number, &earlier, nil)
        }

        private func report(_ what: String, in run: ScenarioRun) {
            func print(_ line: String) {
                _ = write(STDERR_FILENO, line + "\n", line.utf8.count + 1)
            }
            let schedule = Schedule(site: site, choices: run.result.choices).text
            print("RaceTesting: the scenario \(what). \(Schedule.advice(replaying: schedule))")
            guard let log = run.stepLog else {
                return print("The replay prints the steps that led here.")
            }
            for line in log.lines { print("  " + line) }
        }

        private static func startThread(_ body: @escaping () -> Void) -> pthread_t {
            let context = UnsafeMutablePointer<() -> Void>.allocate(capacity: 1)
            context.initialize(to: body)
            var thread = pthread_t()
            pthread_create(
                &thread, nil,
                { context in
                    context?.assumingMemoryBound(to: (() -> Void).self).move()()
                    context?.deallocate()
                    return nil
                }, context)
            return thread
        }
    }
#endif
