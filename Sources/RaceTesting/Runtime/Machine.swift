#if os(Linux) && arch(x86_64) && canImport(Glibc) && compiler(>=6.3) && !compiler(>=6.4) && !RACE_TESTING_UNSUPPORTED
    import Glibc

    /// Runs scenarios for one search. This is all that the rest of the module knows of the runtime.
    @MainActor
    final class Machine {
        nonisolated static var isSupported: Bool { true }
        nonisolated static var currentRun: (any ScenarioHost)? { Run.current }

        static var scheduleInEnvironment: String? {
            getenv(Schedule.variable).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
        }

        private static let selfTestProblem: String? = SelfTest.run()

        private let options: RaceOptions
        private let site: String
        private let epoch = Epoch()
        private var lastWords: LastWords?

        init(options: RaceOptions, site: String) {
            self.options = options
            self.site = site
        }

        /// Returns why no search is possible, if none is.
        func start() -> String? {
            guard Run.current == nil else { return "A scenario cannot start a search of its own." }
            if let problem = Self.selfTestProblem {
                return
                    "RaceTesting does not work with this runtime, or with static linking: \(problem)."
            }
            lastWords = LastWords(site: site, blockingLimit: options.blockingLimit)
            return nil
        }

        func stop() {
            lastWords?.stop()
        }

        func run(
            _ scenario: @escaping @MainActor () async throws -> Void, by strategy: any Strategy,
            narrating: Bool = false
        ) -> Outcome {
            let run = Run(
                options: options, strategy: strategy, epoch: epoch,
                narrator: narrating ? Narrator() : nil)
            run.lastWords = lastWords
            return run.perform(scenario)
        }
    }
#else
    /// Stands in where the runtime's private parts are not known to be as they were tested.
    @MainActor
    struct Machine {
        nonisolated static var isSupported: Bool { false }
        nonisolated static var currentRun: (any ScenarioHost)? { nil }
        static var scheduleInEnvironment: String? { nil }

        let options: RaceOptions
        let site: String

        func start() -> String? {
            "RaceTesting supports only Swift 6.3 on x86-64 Linux with glibc. Skip this test unless `RaceOptions.isSupported`."
        }

        func stop() {}

        func run(
            _: @escaping @MainActor () async throws -> Void, by _: any Strategy,
            narrating _: Bool = false
        ) -> Outcome {
            preconditionFailure("No search starts here")
        }
    }
#endif
