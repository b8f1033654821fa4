/// Runs `scenario` in many orders of its tasks, and reports the first order in which it fails: by
/// throwing, by hanging, or by never ending.
///
/// One job runs at a time, in virtual time. The search mixes systematic orders with random
/// ones from a fixed seed, so it is the same on every run. A job is interrupted only
/// at a lock, a queue's `sync`, a `Task.cancel()` or a ``preemptionPoint()``.
///
/// - Parameters:
///   - options: How far to search, and which orders to try.
///   - schedule: A failure's ``RaceFailure/schedule``, to run that order alone. The environment
///     variable `RACE_SCHEDULE` does the same, for the one call that it came from.
///   - file: The caller's file, which with `line` tells whose schedule that variable holds.
///   - line: The caller's line.
///   - scenario: Makes everything that it uses afresh, since it runs many times.
/// - Returns: The failure, if there was one, and how much was tried.
@MainActor
public func findRace(
    _ options: RaceOptions = RaceOptions(),
    replaying schedule: String? = nil,
    file: StaticString = #fileID,
    line: UInt = #line,
    _ scenario: @escaping @MainActor () async throws -> Void
) async -> RaceReport {
    await RaceSearch(scenario, options: options, site: "\(file):\(line)").run(replaying: schedule)
}

/// Like ``findRace(_:replaying:file:line:_:)``, but throws the failure.
@MainActor
public func expectNoRace(
    _ options: RaceOptions = RaceOptions(),
    replaying schedule: String? = nil,
    file: StaticString = #fileID,
    line: UInt = #line,
    _ scenario: @escaping @MainActor () async throws -> Void
) async throws(RaceFailure) {
    let report = await findRace(options, replaying: schedule, file: file, line: line, scenario)
    if let failure = report.failure { throw failure }
}

/// How far a search goes, and which orders it tries. The defaults suit most scenarios.
public struct RaceOptions: Sendable {
    /// Whether searches work here. On Linux, a test of the Swift runtime decides that. Where they
    /// do not work, each fails at once and says why.
    public static var isSupported: Bool { ScenarioRunner.isSupported }

    let schedules: Int
    let racesTimers: Bool
    let delaysHops: Bool
    let preemptsAtLocks: Bool
    /// The real time for which one job may block the thread. It is read throughout the search, so
    /// that a test can shorten it once its scenario has begun to block.
    var blockingLimit: @Sendable () -> Duration = { .seconds(20) }

    /// Creates options.
    ///
    /// - Parameters:
    ///   - schedules: The most orders to try.
    ///   - racesTimers: Whether a timer may fire while jobs are ready, however far off it is, as on
    ///     a device that is suspended. Otherwise only timers that are already due compete.
    ///   - delaysHops: Whether a task on its way from one actor to another may be overtaken. That
    ///     can report orders which today's runtime never gives, but does not rule out.
    ///   - preemptsAtLocks: Whether there is a ``preemptionPoint()`` after each `Task.cancel()`, and
    ///     before each `NSLock`, pthread mutex and queue's `sync`.
    public init(
        schedules: Int = 10_000, racesTimers: Bool = false, delaysHops: Bool = false,
        preemptsAtLocks: Bool = true
    ) {
        self.schedules = schedules
        self.racesTimers = racesTimers
        self.delaysHops = delaysHops
        self.preemptsAtLocks = preemptsAtLocks
    }

    /// A sentence for each kind of order that these options leave out.
    var untriedOrders: [String] {
        [
            racesTimers ? nil : "a timer that fires while jobs are ready. Set `racesTimers: true`",
            delaysHops ? nil : "a task that is overtaken between actors. Set `delaysHops: true`",
            preemptsAtLocks
                ? nil : "a switch at a lock or a `cancel()`. Set `preemptsAtLocks: true`",
        ].compactMap { $0.map { "Not tried: \($0) in `RaceOptions` for that." } }
    }
}
