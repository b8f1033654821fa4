/// A time limit that runs only while the process does.
///
/// No system clock pauses while a process is stopped, by Ctrl-Z or in a phone's background. A
/// deadline would pass during the stop, and discard a response that is waiting to be read. So the
/// limit is waited out in short steps, and a step that ends long overdue does not count.
package struct Countdown: Sendable {
    private var timeLeft: Duration
    private let longestStep: Duration

    package init(_ limit: Duration, step: Duration) {
        timeLeft = limit
        longestStep = step
    }

    /// How long to wait next, or `nil` if the time is up.
    package var nextStep: Duration? {
        timeLeft > .zero ? min(longestStep, timeLeft) : nil
    }

    /// Counts a wait for ``nextStep`` that really took `elapsed`.
    package mutating func count(_ elapsed: Duration) {
        guard let nextStep, elapsed - nextStep <= .seconds(1) else { return }
        timeLeft -= max(elapsed, nextStep)
    }
}
