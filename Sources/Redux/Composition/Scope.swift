/// Where a child is in its parent.
struct Lens<ParentState, ParentAction, State, Action>: Sendable {
    let state: @Sendable (ParentState) -> State?
    let action: @Sendable (ParentAction) -> Action?
    let embed: @Sendable (Action) -> ParentAction
}

/// A child's middleware at work in one parent store.
@MainActor
final class Scope<ParentState, ParentAction, State, Action> {
    private typealias Link = Middleware<State, Action>.Link
    private typealias Parent = Store<ParentState, ParentAction>

    private let reducer: Reducer<State, Action>
    private let links: [Link]
    private let lens: Lens<ParentState, ParentAction, State, Action>
    private let mayReplace: Bool
    /// What the child's middleware takes for its store; `nil` while the child has no state.
    private var child: Store<State, Action>?
    private var subscription: Subscription?

    nonisolated static func middleware(
        for feature: Feature<State, Action>,
        through lens: Lens<ParentState, ParentAction, State, Action>
    ) -> Middleware<ParentState, ParentAction> {
        Middleware(makeLinks: { clock in
            let scope = Scope(feature, lens: lens, clock: clock)
            return [
                .start { scope.follow($0) },
                .handler(
                    { _, action, next in scope.handle(action, next: next) },
                    mayReplace: scope.mayReplace),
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
        mayReplace = links.contains { if case .handler(_, true) = $0 { true } else { false } }
        self.lens = lens
    }

    private func follow(_ parent: Parent) {
        let number = parent.jobs.addScope()
        child = nil
        subscription = parent.add(
            Subscriber { [weak self, unowned parent] state in
                self?.update(to: state, of: parent, scope: number)
            })
    }

    private func update(to parentState: ParentState, of parent: Parent, scope: Int) {
        switch (lens.state(parentState), child) {
        case (let state?, let child?):
            child.mirror(state)
        case (let state?, nil):
            let child = Store(mirroring: state, clock: parent.clock) { [weak parent, lens] effect in
                parent?.run(effect.confined(to: scope).map(lens.embed))
            }
            self.child = child
            child.start(links)
        case (nil, let gone?):
            (child, gone.forward) = (nil, { _ in })
            parent.run(.cancel(.everything(in: scope)))
        case (nil, nil):
            break
        }
    }

    private func handle(_ parentAction: ParentAction, next: (ParentAction) -> Void) {
        guard let store = child, let action = lens.action(parentAction) else {
            return next(parentAction)
        }
        pass(action, through: links[...], in: store) { passed in
            // The parent's action may be more than the child's in a wrapper, so keep it if possible.
            next(mayReplace && !isSame(passed, action) ? lens.embed(passed) : parentAction)
            // A logout that also removes the login must still be seen to clear its storage.
            if child !== store {
                reducer(&store.currentState, passed)
                store.notifySubscribers()
            }
        }
    }

    private func pass(
        _ action: Action,
        through links: ArraySlice<Link>,
        in store: Store<State, Action>,
        to last: (Action) -> Void
    ) {
        func next(_ action: Action) {
            pass(action, through: links.dropFirst(), in: store, to: last)
        }
        switch links.first {
        case nil:
            last(action)
        case .start:
            next(action)
        case .handler(let handle, _):
            handle(store, action, next)
        case .reaction(let reaction):
            let old = store.state
            next(action)
            store.run(reaction.effect(action, old, store.state))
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

extension Store {
    /// A store that stands for a part of another, which does all its dispatching.
    convenience init(
        mirroring state: State,
        clock: EffectClock,
        forward: @escaping @MainActor (Effect<Action>) -> Void
    ) {
        self.init(initialState: state, reducer: Reducer { _, _ in }, clock: clock)
        // That keeps every action off the fast path, which does not look at `forward`.
        (self.forward, isDispatching) = (forward, true)
    }

    package func mirror(_ state: State) {
        currentState = state
        notifySubscribers()
    }
}
