import Redux
import ReduxSupport

/// A store in front of some ``Stub``s, with its moves and its rules: all that most apps need for
/// ``Explorer/init(timeLimit:makeApp:)``.
@MainActor
public struct StubbedApp<State, Action: Sendable>: Explorable {
    /// One request of a stub finishing.
    public struct Answer: Equatable, Sendable, CustomStringConvertible {
        let stub: String
        let number: Int
        let failure: (any Error)?

        /// The answer to the stub's request with this `number`, from 1; or its `failure`.
        public init(_ stub: String, _ number: Int, failure: (any Error)? = nil) {
            self.stub = stub
            self.number = number
            self.failure = failure
        }

        /// Failures are compared by what they hold, not by how they print.
        public static func == (left: Answer, right: Answer) -> Bool {
            guard left.stub == right.stub, left.number == right.number else { return false }
            let first = Fingerprint(left.failure as Any)
            let second = Fingerprint(right.failure as Any)
            let isComparable = first == Fingerprint(left.failure as Any)
            return isComparable ? first == second : left.description == right.description
        }

        /// `page 1`, or `page 1 fails with offline`.
        public var description: String {
            "\(stub) \(number)" + (failure.map { " fails with \($0)" } ?? "")
        }
    }

    /// The real store.
    public let store: Store<State, Action>
    /// The actions that a person can dispatch at any time.
    public let moves: [Action]
    /// Set it to go on past work that the explorer cannot see. Such a search is never complete.
    public var allowsUnseenWork: Bool

    let rules: [Rule<State>]
    package let fakes: [FakeEndpoint]
    package let memory: @MainActor () -> AnyHashable

    /// Describes an app, and holds the requests of its stubs for the explorer to answer.
    ///
    /// - Parameters:
    ///   - store: A store on the explorer's clock.
    ///   - stubs: The fakes that its middleware calls, each with a name of its own.
    ///   - moves: The actions that a person can dispatch at any time.
    ///   - rules: What must always or sometimes hold of the state.
    ///   - memory: Whatever else decides the future, such as a variable that a stub changes. The
    ///     state, the effects, the pending requests and the counts up to 3 are known already.
    public init<each Request, each Response>(
        _ store: Store<State, Action>,
        stubs: repeat Stub<each Request, each Response>,
        moves: [Action],
        rules: [Rule<State>],
        memory: @escaping @MainActor () -> AnyHashable = { 0 }
    ) {
        var all: [FakeEndpoint] = []
        for stub in repeat each stubs {
            precondition(
                !all.contains { $0.name == stub.endpoint.name },
                "Two stubs are named \(stub.endpoint.name).")
            all.append(stub.endpoint)
        }
        self.init(store, holding: all, moves: moves, rules: rules, memory: memory)
    }

    package init(
        _ store: Store<State, Action>,
        holding fakes: [FakeEndpoint],
        moves: [Action],
        rules: [Rule<State>] = [],
        memory: @escaping @MainActor () -> AnyHashable
    ) {
        self.store = store
        self.fakes = fakes
        self.moves = moves
        self.rules = rules
        self.memory = memory
        allowsUnseenWork = false
        for fake in fakes {
            fake.isHolding = true
        }
    }

    /// Every outcome of every request that the app is waiting for.
    public var answers: [Answer] {
        fakes.flatMap { stub in
            stub.awaited.flatMap { request in
                ([nil] + stub.failures.map(\.error)).map {
                    Answer(stub.name, request.number, failure: $0)
                }
            }
        }
    }

    /// The state, the stubs and the app's own memory.
    public var situation: some Hashable { situation(with: store.state) }

    /// The situation, with `state` in place of the store's.
    package func situation(
        with state: Any, substituting substitute: Fingerprint.Substitution = { _ in nil }
    )
        -> StubbedSituation
    {
        StubbedSituation(
            state: Fingerprint(state, substituting: substitute), memory: memory(),
            requestCounts: fakes.map { $0.isCountIgnored ? 0 : min($0.requestCount, 3) },
            requests: fakes.map {
                $0.awaited.map { Fingerprint($0.content, substituting: substitute) }
            })
    }

    /// The rules for a search of apps like this one. A rule may refer to its own app's stubs, so
    /// each app is asked its own.
    package var searchRules: [Rule<StubbedApp>] {
        rules.enumerated().map { index, rule in
            Rule(name: rule.name, scope: rule.scope) { $0.rules[index].holds($0.store.state) }
        }
    }

    /// Dispatches the action.
    public func make(_ move: Action) {
        store.dispatch(move)
    }

    /// Releases the request.
    public func deliver(_ answer: Answer) {
        guard let stub = fakes.first(where: { $0.name == answer.stub }) else { return }
        if let error = answer.failure { stub.fail(with: error) }
        stub.release(number: answer.number)
    }

    /// Each of a stub's failures is a fault.
    public func isFault(answer: Answer) -> Bool {
        answer.failure != nil
    }
}

/// An app whose steps a script can take.
package protocol ScriptedApp: Explorable {
    /// The fakes whose requests it answers. It answers no others.
    var fakes: [FakeEndpoint] { get }
    /// The fakes that are the app's own.
    var stubs: [FakeEndpoint] { get }
    /// The rules for a search of apps like this one.
    var searchRules: [Rule<Self>] { get }

    /// The lines of a script that take a step. `line` spells one of the app's own moves.
    func lines(for step: ExplorationStep<Move, Answer>, spelling line: (Action) -> String)
        -> [String]

    /// If one of the app's stubs would work `answer` out, all that may decide what it says.
    func question(answeredBy answer: Any) -> StubQuestion?
}

package typealias StubQuestion = (stub: FakeEndpoint, content: Any)

extension StubbedApp: ScriptedApp {
    package var stubs: [FakeEndpoint] { fakes }

    package func question(answeredBy answer: Any) -> StubQuestion? {
        guard let answer = answer as? Answer, answer.failure == nil,
            let stub = fakes.first(where: { $0.name == answer.stub }),
            let request = stub.held.first(where: { $0.number == answer.number })
        else { return nil }
        return (stub, (stub.name, request.content, memory()))
    }

    package func lines(for step: ExplorationStep<Action, Answer>, spelling line: (Action) -> String)
        -> [String]
    {
        switch step {
        case .move(let action):
            return [line(action)]
        case .answer(let answer):
            let failure = fakes.first { $0.name == answer.stub }?.failures.first {
                Answer(answer.stub, answer.number, failure: $0.error) == answer
            }
            return FakeEndpoint.lines(
                answering: answer.stub, number: answer.number, failure: failure?.name)
        case .wait:
            return [step.description]
        }
    }
}

extension Explorer {
    /// Creates an explorer for an app that lists its own moves and rules.
    ///
    /// - Parameters:
    ///   - timeLimit: The real time after which an effect that makes no progress counts as stuck.
    ///   - makeApp: Builds a fresh app on the given virtual clock, with the same rules each time.
    @MainActor
    public init<State, Action>(
        timeLimit: Duration = .seconds(10),
        makeApp: @escaping @MainActor (EffectClock) -> App
    ) where App == StubbedApp<State, Action> {
        self.init(rules: makeApp(.virtual()).searchRules, timeLimit: timeLimit, makeApp: makeApp)
    }
}

extension FakeEndpoint {
    fileprivate var awaited: [Request] { pending.filter(\.isAwaited) }
}

/// What decides the future of a ``StubbedApp``. It is not generic, which makes it much faster.
package struct StubbedSituation: Hashable {
    let state: Fingerprint
    let memory: AnyHashable
    let requestCounts: [Int]
    let requests: [[Fingerprint]]
}
