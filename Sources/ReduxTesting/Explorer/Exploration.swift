/// What a search found, and how much it covered.
public struct Exploration<Step: Sendable>: Sendable {
    /// How a search ended.
    public enum Verdict: Sendable {
        /// Every rule held, as far as the search went.
        case passed
        /// An *always* rule is broken at the end of `path`. No shorter path breaks any.
        case broken(rule: String, path: [Step])
        /// These *sometimes* rules never held.
        case neverHeld(rules: [String])
        /// The app could not be driven past the end of `path`, or not in a way that can be trusted:
        /// it did work that the explorer cannot see, or is not deterministic.
        case stuck(reason: String, path: [Step])
    }

    /// How the search ended.
    public let verdict: Verdict
    /// How many distinct situations were reached.
    public let stateCount: Int
    /// Every path of this many steps or fewer was covered.
    public let depth: Int
    /// Whether no situation was left to explore, within the budget of faults if there was one. If
    /// not, another path may still break a rule.
    public let isComplete: Bool
}

extension Exploration.Verdict: Equatable where Step: Equatable {}
extension Exploration: Equatable where Step: Equatable {}
