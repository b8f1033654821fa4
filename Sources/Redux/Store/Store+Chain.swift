extension Store {
    @usableFromInline typealias Chain = @MainActor (Store, Action) -> Void

    /// Composes the middleware, the reducer and the subscribers into one function, once.
    @inlinable
    static func makeChain(
        reducer: Reducer<State, Action>,
        middleware: [Middleware<State, Action>]
    ) -> Chain {
        var chain: Chain = { store, action in
            reducer(&store.currentState, action)
            if store.subscribers.isEmpty { return }
            let state = store.currentState
            for subscriber in store.subscribers where subscriber.isActive {
                subscriber.receive(state)
            }
        }
        var reactions: [Middleware<State, Action>.Reaction] = []
        for link in middleware.reversed() {
            switch link.form {
            case .reaction(let reaction):
                reactions.append(reaction)
            case .handler(let handle):
                let next = wrap(chain, in: reactions)
                reactions = []
                chain = { store, action in handle(store, action) { next(store, $0) } }
            }
        }
        return wrap(chain, in: reactions)
    }

    /// Neighbouring reactions see the same two states, so they share one copy of each.
    @inlinable
    static func wrap(
        _ next: @escaping Chain,
        in reactions: [Middleware<State, Action>.Reaction]
    ) -> Chain {
        if reactions.isEmpty { return next }
        return { store, action in
            let old = store.currentState
            next(store, action)
            let new = store.currentState
            for reaction in reactions {
                store.run(reaction.effect(action, old, new))
            }
        }
    }
}
