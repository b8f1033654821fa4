/// A pure function from a state and an action to the next state.
///
/// ```swift
/// enum CounterAction { case incremented, reset }
///
/// let reducer = Reducer<Int, CounterAction> { count, action in
///     switch action {
///     case .incremented: count += 1
///     case .reset: count = 0
///     }
/// }
/// ```
public struct Reducer<State, Action>: Sendable {
    @usableFromInline let reduce: @Sendable (inout State, Action) -> Void

    /// A reducer that mutates the state in place. This is the fastest spelling.
    public init(_ reduce: @escaping @Sendable (inout State, Action) -> Void) {
        self.reduce = reduce
    }

    /// A reducer that returns the next state.
    public init(returning reduce: @escaping @Sendable (State, Action) -> State) {
        self.init { state, action in state = reduce(state, action) }
    }

    /// A reducer that lets each action apply itself.
    public init() where Action: ReducingAction, Action.State == State {
        self.init { state, action in action.reduce(&state) }
    }

    /// Runs `reducers` in order, each on the result of the one before.
    public static func combine(_ reducers: Reducer...) -> Reducer {
        Reducer { state, action in
            for reducer in reducers {
                reducer(&state, action)
            }
        }
    }

    /// Lifts this reducer into a parent feature.
    ///
    /// - Parameters:
    ///   - childState: Where the parent keeps this reducer's state.
    ///   - childAction: The action nested in a parent's action, or `nil` if there is none.
    /// - Returns: A reducer that leaves the rest of the parent's state alone.
    public func scoped<ParentState, ParentAction>(
        state childState: any WritableKeyPath<ParentState, State> & Sendable,
        action childAction: @escaping @Sendable (ParentAction) -> Action?
    ) -> Reducer<ParentState, ParentAction> {
        Reducer<ParentState, ParentAction> { state, action in
            guard let action = childAction(action) else { return }
            self(&state[keyPath: childState], action)
        }
    }

    /// Applies `action` to `state`.
    @inlinable
    public func callAsFunction(_ state: inout State, _ action: Action) {
        reduce(&state, action)
    }
}

/// An action that knows how it changes the state. ``Reducer/init()`` makes its reducer.
public protocol ReducingAction: Sendable {
    /// The state that the action changes.
    associatedtype State

    /// Applies this action to `state`.
    func reduce(_ state: inout State)
}
