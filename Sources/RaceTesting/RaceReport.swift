/// What a search found, and how much it tried.
public struct RaceReport: Sendable, CustomStringConvertible {
    /// The failure, or `nil` if every schedule that was tried passed.
    public let failure: RaceFailure?
    /// How many schedules were tried.
    public let scheduleCount: Int
    /// Whether every order of jobs was tried. That proves nothing about races inside a job.
    public let isExhaustive: Bool

    /// The failure, or what was tried and what that does not show.
    public var description: String {
        failure?.description ?? """
            No race in \(isExhaustive ? "all " : "")\(scheduleCount) schedules\(isExhaustive ? "" : "; there are more"). \
            A job is atomic, so this says nothing of races inside synchronous code.
            """
    }
}

/// An order of jobs in which a scenario fails, or a reason why its search cannot be trusted.
public struct RaceFailure: Error, Sendable, CustomStringConvertible {
    /// What went wrong.
    public let reason: String
    /// What happened, with a line for each step or note.
    public let steps: [String]
    /// The text that replays the failure in the same build. It is empty if there is nothing to
    /// replay.
    public let schedule: String

    /// The reason, the steps, and how to replay them.
    public var description: String {
        let replay = schedule.isEmpty ? [] : [Schedule.advice(replaying: schedule)]
        return ([reason] + steps.map { "  " + $0 } + replay).joined(separator: "\n")
    }
}
