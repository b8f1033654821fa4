/// A reducer with its middleware: a part of an app that can be combined with others.
///
/// ```swift
/// let counter = Feature(reducer: Reducer<Int, Int> { count, step in count += step })
/// let logger = Middleware<Int, Int>.after { _, _, count in
///     print(count)
///     return .none
/// }
/// let store = Store(initialState: 0, feature: .combine(counter, Feature(middleware: [logger])))
/// ```
public struct Feature<State, Action>: Sendable {
    package let reducer: Reducer<State, Action>
    package let middleware: [Middleware<State, Action>]

    /// Creates a feature.
    public init(reducer: Reducer<State, Action>, middleware: [Middleware<State, Action>] = []) {
        self.reducer = reducer
        self.middleware = middleware
    }

    /// Creates a feature that changes no state, and only runs middleware.
    public init(middleware: [Middleware<State, Action>]) {
        self.init(reducer: Reducer { _, _ in }, middleware: middleware)
    }

    /// Creates a feature whose middleware is made for each store, with that store's clock.
    public init(
        reducer: Reducer<State, Action>,
        middleware: @escaping @MainActor (EffectClock) -> [Middleware<State, Action>]
    ) {
        self.init(reducer: reducer, middleware: [Middleware(perStore: middleware)])
    }

    /// Runs the middleware of all `features` in order, and then their reducers in order.
    public static func combine(_ features: Feature...) -> Feature {
        let reducer = Reducer<State, Action> { state, action in
            for feature in features {
                feature.reducer(&state, action)
            }
        }
        return Feature(reducer: reducer, middleware: features.flatMap(\.middleware))
    }

    /// Lifts this feature into a parent. Its effects get ids of their own, which nothing outside
    /// this scope can cancel or replace. If its state is `Identifiable`, another `id` is another child.
    ///
    /// - Parameters:
    ///   - childState: Where the parent keeps this feature's state. Change it only by this
    ///     feature's actions, since its middleware sees no others.
    ///   - childAction: What a parent's action means to this feature, or `nil` if nothing.
    ///   - embed: The parent's action for one that this feature sends.
    /// - Returns: A feature that leaves the rest of the parent's state alone.
    public func scoped<ParentState, ParentAction>(
        state childState: any WritableKeyPath<ParentState, State> & Sendable,
        action childAction: @escaping @Sendable (ParentAction) -> Action?,
        embed: @escaping @Sendable (Action) -> ParentAction
    ) -> Feature<ParentState, ParentAction> {
        scoped(state: childState, id: identity, action: childAction, embed: embed)
    }

    /// Lifts this feature into a parent that may replace one child by another.
    ///
    /// When `id` changes, the old child's effects are cancelled, so its answers never reach the new
    /// one. The new child then starts as if it had just appeared.
    public func scoped<ParentState, ParentAction>(
        state childState: any WritableKeyPath<ParentState, State> & Sendable,
        id: @escaping @Sendable (State) -> some Equatable & SendableMetatype,
        action childAction: @escaping @Sendable (ParentAction) -> Action?,
        embed: @escaping @Sendable (Action) -> ParentAction
    ) -> Feature<ParentState, ParentAction> {
        let lens = Lens(
            state: { (parent: ParentState) in parent[keyPath: childState] }, action: childAction,
            embed: embed, isSameChild: { id($0) == id($1) })
        return Feature<ParentState, ParentAction>(
            reducer: reducer.scoped(state: childState, action: childAction),
            middleware: [Scope.middleware(for: self, through: lens)])
    }

    /// Lifts this feature into a parent where it comes and goes, such as a sheet.
    ///
    /// While its state is `nil` it sees no actions. When the state becomes `nil`, its effects are
    /// cancelled, and so are any that the same action would have started.
    public func scoped<ParentState, ParentAction>(
        state childState: any WritableKeyPath<ParentState, State?> & Sendable,
        action childAction: @escaping @Sendable (ParentAction) -> Action?,
        embed: @escaping @Sendable (Action) -> ParentAction
    ) -> Feature<ParentState, ParentAction> {
        scoped(state: childState, id: identity, action: childAction, embed: embed)
    }

    /// Lifts this feature into a parent where it comes and goes, and where one child may replace
    /// another. A change of `id` counts as the old child going and the new one coming.
    public func scoped<ParentState, ParentAction>(
        state childState: any WritableKeyPath<ParentState, State?> & Sendable,
        id: @escaping @Sendable (State) -> some Equatable & SendableMetatype,
        action childAction: @escaping @Sendable (ParentAction) -> Action?,
        embed: @escaping @Sendable (Action) -> ParentAction
    ) -> Feature<ParentState, ParentAction> {
        let lens = Lens(
            state: { (parent: ParentState) in parent[keyPath: childState] }, action: childAction,
            embed: embed, isSameChild: { id($0) == id($1) })
        let ifPresent = Reducer<State?, Action> { state, action in
            guard var present = state.take() else { return }
            reducer(&present, action)
            state = present
        }
        return Feature<ParentState, ParentAction>(
            reducer: ifPresent.scoped(state: childState, action: childAction),
            middleware: [Scope.middleware(for: self, through: lens)])
    }
}

extension Middleware {
    /// Lifts this middleware into a parent, as ``Feature`` lifts its own. Each call makes a scope,
    /// so lift middleware that share effect ids together, as a feature.
    ///
    /// A raw handler gets a store of the child's state and actions, which stands for the parent's.
    /// `childState` may lead to an optional.
    public func scoped<ParentState, ParentAction>(
        state childState: @escaping @Sendable (ParentState) -> State?,
        action childAction: @escaping @Sendable (ParentAction) -> Action?,
        embed: @escaping @Sendable (Action) -> ParentAction
    ) -> Middleware<ParentState, ParentAction> {
        Scope.middleware(
            for: Feature(middleware: [self]),
            through: Lens(state: childState, action: childAction, embed: embed))
    }
}
