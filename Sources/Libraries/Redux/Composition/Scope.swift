/// Where a child is in its parent.
struct Lens<ParentState, ParentAction, State, Action>: Sendable {
    let state: @Sendable (ParentState) -> State?
    let action: @Sendable (ParentAction) -> Action?
    let embed: @Sendable (Action) -> ParentAction
    var isSameChild: @Sendable (_ old: State, _ new: State) -> Bool = {
        identity(of: $0) == identity(of: $1)
    }
}

/// What tells one child from the next, unless its parent says otherwise.
@Sendable
func identity(of state: some Any) -> AnyHashable? {
    func id(of state: some Identifiable) -> AnyHashable { state.id }
    return (state as? any Identifiable).map { id(of: $0) }
}

/// A child's middleware at work in one parent store.
@MainActor
final class Scope<ParentState, ParentAction, State, Action> {
    private typealias Parent = Store<ParentState, ParentAction>
    private typealias Link = Middleware<State, Action>.Link

    private let reducer: Reducer<State, Action>
    private let links: [Link]
    private let lens: Lens<ParentState, ParentAction, State, Action>
    private let mayReplace: Bool
    /// The store that the child's middleware is given. It mirrors the child's part of the parent's
    /// state, and is `nil` while there is no such part.
    private var child: Store<State, Action>?
    /// The action that the child's middleware has passed on, until the parent has dealt with it.
    private var passedAction: Action?
    private var subscription: Subscription?

    nonisolated static func middleware(
        for feature: Feature<State, Action>,
        through lens: Lens<ParentState, ParentAction, State, Action>
    ) -> Middleware<ParentState, ParentAction> {
        Middleware(makeLinks: { clock in
            let scope = Scope(feature, lens: lens, clock: clock)
            return [
                .init(
                    start: { scope.follow($0) },
                    handle: { _, action, next in scope.handle(action, next: next) },
                    mayReplace: scope.mayReplace)
            ]
        })
    }

    private init(
        _ feature: Feature<State, Action>,
        lens: Lens<ParentState, ParentAction, State, Action>,
        clock: EffectClock
    ) {
        reducer = feature.reducer
        links = feature.middleware.flatMap { $0.makeLinks(clock) }
        mayReplace = links.contains { $0.mayReplace }
        self.lens = lens
    }

    private func follow(_ parent: Parent) {
        let number = parent.effects.addScope()
        child = nil
        subscription = parent.observe { [weak self, unowned parent] state in
            self?.update(to: state, of: parent, scope: number)
        }
    }

    private func update(to parentState: ParentState, of parent: Parent, scope: Int) {
        let state = lens.state(parentState)
        if let state, let child, lens.isSameChild(child.state, state) {
            child.currentState = state
            return child.notifySubscribers()
        }
        if let gone = child.take() {
            gone.forward = { _ in }
            // A logout that also removes the login must be seen, and before the next login starts.
            passedAction.map(gone.reduce)
            parent.run(.cancel(.everything(in: scope)))
        }
        child = state.map { makeChild($0, of: parent, scope: scope) }
    }

    private func makeChild(_ state: State, of parent: Parent, scope: Int) -> Store<State, Action> {
        // This link comes first, so that the others' first effects go to the parent too.
        let connection = Link(start: { [weak parent, lens] child in
            child.rootEffects = parent?.rootEffects ?? child.effects
            child.forward = { parent?.run($0.confined(to: scope).map(lens.embed)) }
        })
        return Store(
            initialState: state, reducer: reducer,
            middleware: ([connection] + links).map(Middleware.init), clock: parent.clock)
    }

    private func handle(_ parentAction: ParentAction, next: (ParentAction) -> Void) {
        guard let store = child, let action = lens.action(parentAction) else {
            return next(parentAction)
        }
        store.chain(store, action) { passed in
            passedAction = passed
            defer { passedAction = nil }
            // The parent's action may be more than the child's in a wrapper, so keep it if possible.
            next(mayReplace && !isSame(passed, action) ? lens.embed(passed) : parentAction)
        }
    }

    /// Actions need not be `Equatable`, but one that was passed on untouched has the same bytes.
    private func isSame(_ left: Action, _ right: Action) -> Bool {
        func isEqual<Value: Equatable>(_ left: Value) -> Bool { left == right as? Value }
        let hasSameBytes = withUnsafeBytes(of: left) { left in
            withUnsafeBytes(of: right, left.elementsEqual)
        }
        return hasSameBytes || (left as? any Equatable).map { isEqual($0) } ?? false
    }
}
