/// What a search found, and how much it tried.
public struct RaceReport: Sendable, CustomStringConvertible {
    /// The failure, or `nil` if every schedule that was tried passed.
    public let failure: RaceFailure?
    /// How many schedules were tried. An exhaustive search counts each schedule once.
    public let scheduleCount: Int
    /// Whether every order of jobs was tried, and no two could have run at the same time.
    public let isExhaustive: Bool
    /// Sentences about what a pass does not show.
    var caveats: [String] = []

    /// The failure, or what was tried and what was not.
    public var description: String {
        let tried =
            isExhaustive
            ? "all \(scheduleCount) schedules"
            : "\(scheduleCount) schedules, which are not all that are possible"
        return failure?.description ?? (["No race in \(tried)."] + caveats).joined(separator: "\n")
    }
}

/// An order of jobs in which a scenario fails, or a reason why it could not be searched.
public struct RaceFailure: Error, Sendable, CustomStringConvertible {
    /// What went wrong.
    public let reason: String
    /// What happened, with a line for each step or note.
    public let steps: [String]
    /// The text that replays the failure in the same build. It is empty if there is nothing to
    /// replay.
    public let schedule: String
    /// Whether the scenario could not be searched, so that the failure says nothing about races.
    /// A search is refused on an unsupported platform, for example, or if work escaped to another thread.
    public let isRefusal: Bool
    /// Sentences about how to read the steps, and how far to trust a replay.
    var caveats: [String] = []

    /// The reason, the steps, and how to replay them.
    public var description: String {
        let replay = schedule.isEmpty ? [] : [Schedule.advice(replaying: schedule)]
        return ([reason] + steps.map { "  " + $0 } + caveats + replay).joined(separator: "\n")
    }
}
