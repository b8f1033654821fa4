import Redux

/// An app under exploration: its real store, the fakes behind it, and whatever its rules remember.
///
/// The ``Explorer`` builds a fresh one for each path that it tries, and runs several side by
/// side. So it must be deterministic, and share nothing with the others.
@MainActor
public protocol Explorable {
    /// The store's state.
    associatedtype State
    /// The store's action.
    associatedtype Action
    /// Something that a person can do.
    associatedtype Move: Sendable
    /// A pending request finishing with one outcome.
    associatedtype Answer: Sendable
    /// What makes two moments the same.
    associatedtype Situation: Hashable

    /// The real store, on the clock that the explorer gave.
    var store: Store<State, Action> { get }

    /// What a person can do now.
    var moves: [Move] { get }

    /// Every outcome of every request that the app is waiting for.
    var answers: [Answer] { get }

    /// Everything that decides what can happen next: the state, the live requests, the fake
    /// server's state and the rules' memory. The explorer adds the running effects and timers.
    ///
    /// Moments with equal situations are explored once. Leave out counters and absolute times, and
    /// rename tokens, or the search will not end; leave out more, and it can miss a bug.
    var situation: Situation { get }

    /// Does what the person would.
    func make(_ move: Move)

    /// Finishes a pending request.
    func deliver(_ answer: Answer)
}

/// One step of a path through an app.
public enum ExplorationStep<Move: Sendable, Answer: Sendable>: Sendable {
    /// A person did something.
    case move(Move)
    /// A pending request finished.
    case answer(Answer)
    /// Time passed to the next timer, and all that were due then fired.
    case wait(Duration)
}

extension ExplorationStep: Equatable where Move: Equatable, Answer: Equatable {}

/// A claim about an app, checked after every step.
public struct Rule<App>: Sendable {
    enum Scope { case always, sometimes }

    /// What the rule claims, for reports.
    public let name: String
    let scope: Scope
    let holds: @MainActor (App) -> Bool

    /// A rule that must hold after every step of every path.
    public static func always(_ name: String, _ holds: @escaping @MainActor (App) -> Bool) -> Rule {
        Rule(name: name, scope: .always, holds: holds)
    }

    /// A rule that must hold at least once, so that a search that reaches nothing cannot pass.
    public static func sometimes(
        _ name: String,
        _ holds: @escaping @MainActor (App) -> Bool
    ) -> Rule {
        Rule(name: name, scope: .sometimes, holds: holds)
    }
}
