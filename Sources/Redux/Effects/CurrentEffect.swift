/// The effect that the calling task belongs to.
@MainActor
package enum CurrentEffect {
    /// Whether it was cancelled, and goes on only because of ``Effect/runningToItsEnd()``.
    package static var isGivenUp: Bool { Job.current?.isGivenUp ?? false }

    /// Whether it was its time-out that cancelled it.
    package static var hasTimedOut: Bool { Job.current?.hasTimedOut ?? false }

    /// Gives it its whole time-out again, for a next step that deserves one of its own.
    package static func restartTimeout() {
        Job.current?.restartTimeout()
    }
}

/// Where a task came from. Child tasks and `Task {}` inherit it.
final class Trace: Sendable {
    @TaskLocal static var current: Trace?

    let job: Job?

    init(job: Job?) {
        self.job = job
    }
}
