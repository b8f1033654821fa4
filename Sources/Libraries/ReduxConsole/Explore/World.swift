import Redux
import ReduxTesting

/// What one `explore` command asks of the world that it searches.
public struct SearchPlan<Action> {
    /// What the table offers to try: each action, and the line that dispatches it.
    public let moves: [(line: String, action: Action)]
    /// Whether there is a budget of faults, which leaves room for more kinds of step.
    public let countsFaults: Bool
    /// Whether it looks for a state, instead of checking the rules.
    public let hasGoals: Bool
    /// Request counts up to these must tell situations apart, by the names of their stubs.
    public let countLimits: [String: Int]
}

extension ConsoleApp {
    /// Has `explore` search a world of your own instead of the launched app, for rules that need
    /// more than the state. Its requests must be those of the app's stubs, which a script holds.
    ///
    /// - Parameters:
    ///   - rules: What must hold, in place of ``rules``.
    ///   - lines: The lines of a script that make a move, or deliver an answer.
    ///   - requestCount: How many requests the stub with this name has had.
    ///   - makeWorld: Builds a fresh world for each path.
    public mutating func useWorld<World: Explorable>(
        rules: [Rule<World>],
        lines: @escaping (ExplorationStep<World.Move, World.Answer>) -> [String],
        requestCount: @escaping (World, String) -> Int,
        makeWorld: @escaping @MainActor (EffectClock, SearchPlan<Action>) -> World
    ) where World.State == State {
        search = {
            await $0.search(
                rules: rules, lines: lines, requestCount: requestCount, makeWorld: makeWorld)
        }
    }
}
