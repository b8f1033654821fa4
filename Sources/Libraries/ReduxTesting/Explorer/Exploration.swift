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
}

extension Exploration.Verdict: Equatable where Step: Equatable {}
extension Exploration: Equatable where Step: Equatable {}

extension Exploration: CustomStringConvertible {
    /// The verdict, then its path with a step to a line, then how much was covered.
    public var description: String {
        let extent = isComplete ? "complete" : "incomplete"
        return
            "\(verdict)\nCovered \(stateCount) states, and every path up to depth \(depth). The search is \(extent)."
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
