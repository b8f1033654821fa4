import Dispatch

/// Runs all of a virtual clock's tasks on the main thread, first in first out.
///
/// Otherwise each wake-up and each call of a nonisolated function is a trip through another thread,
/// which takes twenty times as long as the work. A real clock has none, because it would move an
/// app's background work to the main thread.
package final class Lane: @unchecked Sendable {
    /// After so many jobs the main queue gets a turn, in case one is waiting for it in a loop.
    private static let burst = 10_000

    // Only the main queue touches these.
    #if !DEBUG
        @exclusivity(unchecked)
    #endif
    private var jobs: [UnownedJob] = []
    private var isDraining = false
    private var isDrainScheduled = false
    /// If not, the jobs wait until ``drain()`` is called.
    var drainsItself = true {
        didSet { scheduleDrain() }
    }

    var didDrain: (@MainActor () -> Void)?
    /// How many jobs have run: a measure of progress.
    package private(set) var jobCount = 0
    /// Whether another thread has woken a task, as `Task.sleep` or a queue does.
    package private(set) var wasWokenFromOutside = false

    /// Not while the last job is still running.
    package var isEmpty: Bool { jobs.isEmpty }

    /// Whether the system has executor preferences. Without them a lane stays empty.
    package static var isSupported: Bool {
        if #available(iOS 18, tvOS 18, watchOS 11, visionOS 2, *) { true } else { false }
    }

    var ownsCurrentTask: Bool {
        guard #available(iOS 18, tvOS 18, watchOS 11, visionOS 2, *) else { return false }
        return withUnsafeCurrentTask { $0?.unownedTaskExecutor == asUnownedTaskExecutor() }
    }

    /// Runs `work` in a lane of its own, so that waking it takes no trip through another thread.
    @MainActor
    static func run(_ work: () async -> Void) async {
        guard #available(iOS 18, tvOS 18, watchOS 11, visionOS 2, *) else { return await work() }
        await withTaskExecutorPreference(Lane()) { await work() }
    }

    /// Starts a task, in the lane if the system has executor preferences.
    func startTask(_ work: @escaping @MainActor () async -> Void) -> Task<Void, Never> {
        guard #available(iOS 18, tvOS 18, watchOS 11, visionOS 2, *) else {
            return Task { @MainActor in await work() }
        }
        return Task(executorPreference: self) { await work() }
    }

    @MainActor
    package func drain() {
        guard !isDraining, !isEmpty, #available(iOS 18, tvOS 18, watchOS 11, visionOS 2, *) else {
            return
        }
        isDraining = true
        var count = 0
        while count < min(jobs.count, Self.burst) {
            let job = jobs[count]
            count += 1
            // As the main actor, which this is, so that a call of its functions needs no hop.
            job.runSynchronously(
                isolatedTo: MainActor.sharedUnownedExecutor, taskExecutor: asUnownedTaskExecutor())
        }
        jobs.removeFirst(count)
        jobCount += count
        isDraining = false
        scheduleDrain()
        didDrain?()
    }

    private func add(_ job: UnownedJob) {
        jobs.append(job)
        scheduleDrain()
    }

    private func scheduleDrain() {
        guard drainsItself, !isDraining, !isDrainScheduled, !isEmpty else { return }
        isDrainScheduled = true
        DispatchQueue.main.async {
            self.isDrainScheduled = false
            self.drain()
        }
    }
}

@available(iOS 18, tvOS 18, watchOS 11, visionOS 2, *)
extension Lane: TaskExecutor {
    package func enqueue(_ job: consuming ExecutorJob) {
        let job = UnownedJob(job)
        if System.isOnMainQueue { return add(job) }
        DispatchQueue.main.async {
            self.wasWokenFromOutside = true
            self.add(job)
        }
    }
}
