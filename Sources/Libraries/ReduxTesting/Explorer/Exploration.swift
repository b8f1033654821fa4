import ReduxSupport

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
    /// The most faults in a path, or `nil` if there was no bound.
    public let faultLimit: Int?
    /// The store's state that broke a rule, as text. A `Secret` in it shows only as a mask.
    public let brokenState: String?
}

extension Exploration.Verdict: Equatable where Step: Equatable {}
extension Exploration: Equatable where Step: Equatable {}

extension Exploration: CustomStringConvertible {
    /// The verdict, its path with a step to a line, any state that broke a rule, and how much was covered.
    public var description: String {
        "\(verdict)\n" + (brokenState.map { "State: \($0)\n" } ?? "") + coverage
    }

    /// How much was covered, with the bound on faults.
    package var coverage: String {
        let budget = faultLimit.map { " with at most \($0) \($0 == 1 ? "fault" : "faults")" } ?? ""
        let covered = "Covered \(stateCount) states, and every path"
        if isComplete { return "\(covered) of any length\(budget). The search is complete." }
        return "\(covered) up to depth \(depth)\(budget). The search is incomplete"
            + (verdict.isFailure ? "." : ": longer paths exist.")
    }
}

extension Exploration.Verdict {
    /// Whether the search ended at a path, before it had met its limits.
    var isFailure: Bool {
        switch self {
        case .broken, .stuck: true
        case .passed, .neverHeld: false
        }
    }
}

extension Exploration.Verdict: CustomStringConvertible {
    /// The verdict, then its path with a step to a line.
    public var description: String {
        switch self {
        case .passed:
            "Every rule holds."
        case .broken(let rule, let path):
            "Broken in \(path.count) \(path.count == 1 ? "step" : "steps"): \(rule)"
                + Self.lines(path)
        case .neverHeld(let rules):
            "This never happened:" + Self.lines(rules)
        case .stuck(let reason, let path):
            "Stuck: \(reason)" + Self.lines(path)
        }
    }

    private static func lines(_ items: [some Any]) -> String {
        items.map { "\n  \($0)" }.joined()
    }
}

extension ExplorationStep: CustomStringConvertible {
    /// The step on one line, with no names of types.
    public var description: String {
        switch self {
        case .move(let move): spelling(of: move)
        case .answer(let answer): "answer: \(spelling(of: answer))"
        case .wait(let duration): "wait \(duration.script)"
        }
    }
}
