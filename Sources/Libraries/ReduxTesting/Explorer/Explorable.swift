import Redux

/// An app under exploration: its real store, the fakes behind it, and whatever its rules remember.
///
/// The ``Explorer`` builds a fresh one for each path that it tries. So it must be deterministic,
/// and share nothing with the others. ``StubbedApp`` does for most apps.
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

    /// Whether making `move` now is something going wrong, such as a wrong password, for a search
    /// with a budget of faults. By default no move is.
    func isFault(move: Move) -> Bool

    /// Whether `answer` is a failure, for a search with a budget of faults. By default none is.
    func isFault(answer: Answer) -> Bool

    /// Whether to go on when the app does work that the explorer cannot see, instead of ending as
    /// stuck. Such a search is never complete. By default `false`.
    var allowsUnseenWork: Bool { get }
}

extension Explorable {
    /// No move is a fault.
    public func isFault(move _: Move) -> Bool { false }

    /// No answer is a fault.
    public func isFault(answer _: Answer) -> Bool { false }

    /// Work that the explorer cannot see ends the search.
    public var allowsUnseenWork: Bool { false }
}

/// One step of a path through an app.
public enum ExplorationStep<Move: Sendable, Answer: Sendable>: Sendable {
    /// A person did something.
    case move(Move)
    /// A pending request finished.
    case answer(Answer)
    /// Time passed: to the next timer, and all that were due then fired; or to 1 ms before it.
    case wait(Duration)
}

extension ExplorationStep: Equatable where Move: Equatable, Answer: Equatable {}

enum RuleScope { case always, sometimes }

/// A claim about an app, checked after every step.
public struct Rule<App>: Sendable {
    /// What the rule claims, for reports.
    public let name: String
    let scope: RuleScope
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

    /// The same rule, for a whole of which `App` is a part.
    package func reading<Whole>(_ part: @escaping @MainActor (Whole) -> App) -> Rule<Whole> {
        Rule<Whole>(name: name, scope: scope) { [holds] in holds(part($0)) }
    }

    @MainActor
    package func isBroken(in app: App) -> Bool {
        scope == .always && !holds(app)
    }
}
