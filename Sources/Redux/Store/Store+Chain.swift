extension Store {
    @usableFromInline typealias Chain = @MainActor (Store, Action) -> Void

    /// Composes the middleware, the reducer and the subscribers into one function, once.
    @inlinable
    static func makeChain(
        reducer: Reducer<State, Action>,
        links: [Middleware<State, Action>.Link]
    ) -> Chain {
        var chain: Chain = { store, action in
            reducer(&store.currentState, action)
            store.notifySubscribers()
        }
        var reactions: [Middleware<State, Action>.Reaction] = []
        for link in links.reversed() {
            switch link {
            case .start:
                break
            case .reaction(let reaction):
                reactions.append(reaction)
            case .handler(let handle, _):
                let next = wrap(chain, in: reactions)
                reactions = []
                chain = { store, action in handle(store, action) { next(store, $0) } }
            }
        }
        return wrap(chain, in: reactions)
    }

    @inlinable
    func start(_ links: [Middleware<State, Action>.Link]) {
        for case .start(let start) in links {
            start(self)
        }
    }

    @inlinable @inline(__always)
    func notifySubscribers() {
        if subscribers.isEmpty { return }
        let state = currentState
        for subscriber in subscribers where subscriber.isActive {
            subscriber.receive(state)
        }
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
