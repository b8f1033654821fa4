import Dispatch

/// Runs all of a virtual clock's tasks on the main thread, first in first out.
///
/// Otherwise each wake-up and each call of a nonisolated function is a trip through another thread,
/// which takes twenty times as long as the work. A real clock has no such executor, because it would
/// move an app's background work to the main thread.
package final class MainThreadExecutor: @unchecked Sendable {
    /// After so many jobs the main queue gets a turn, in case a job is waiting for it in a loop.
    private static let burst = 10_000

    // Only the main queue touches these properties.
    private var jobs: [UnownedJob] = []
    private var isDraining = false
    private var isDrainScheduled = false

    /// Whether jobs wait for ``drain()``, or for someone to wait for them, instead of going to the
    /// main queue at once. That is much faster, but no effect runs between two waits.
    package var runsOnDemand = false {
        didSet { scheduleDrain() }
    }

    /// It is set while someone waits for the jobs to be done.
    var didDrain: (@MainActor () -> Void)? {
        didSet { scheduleDrain() }
    }

    /// How many jobs have run, which is a measure of progress.
    package private(set) var jobCount = 0
    /// Whether another thread has woken a task, as `Task.sleep` or a queue does.
    package private(set) var wasWokenFromOutside = false

    package init() {}

    /// A job counts until it has returned.
    package var isEmpty: Bool { jobs.isEmpty }

    /// Whether the system has executor preferences. Without them the executor stays empty.
    package static var isSupported: Bool {
        if #available(iOS 18, tvOS 18, watchOS 11, visionOS 2, *) { true } else { false }
    }

    var ownsCurrentTask: Bool {
        guard #available(iOS 18, tvOS 18, watchOS 11, visionOS 2, *) else { return false }
        return withUnsafeCurrentTask { $0?.unownedTaskExecutor == asUnownedTaskExecutor() }
    }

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
            // The job runs as the main actor, so that a call of that actor's functions needs no hop.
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
        guard !runsOnDemand || didDrain != nil, !isDraining, !isDrainScheduled, !isEmpty else {
            return
        }
        isDrainScheduled = true
        DispatchQueue.main.async {
            self.isDrainScheduled = false
            self.drain()
        }
    }
}

@available(iOS 18, tvOS 18, watchOS 11, visionOS 2, *)
extension MainThreadExecutor: TaskExecutor {
    package func enqueue(_ job: consuming ExecutorJob) {
        let job = UnownedJob(job)
        if System.isOnMainQueue { return add(job) }
        DispatchQueue.main.async {
            self.wasWokenFromOutside = true
            self.add(job)
        }
    }
}
