import Redux

/// Makes and drives an app's store. It is inlined into the app's own module, where the store is
/// specialised for its types.
@MainActor
@usableFromInline
struct StoreFactory<State, Action> {
    @usableFromInline typealias Observer = @MainActor (Action, _ old: State, _ new: State) -> Void

    @usableFromInline let make:
        (State, Feature<State, Action>, EffectClock, @escaping Observer) -> Store<State, Action>
    @usableFromInline let dispatch: (Action, Store<State, Action>) -> Void

    @inlinable
    init() {
        make = { state, feature, clock, observe in
            // Last in the chain, so that it sees just what the reducer does.
            let observer = Middleware<State, Action>.after { action, old, new in
                observe(action, old, new)
                return .none
            }
            return Store(
                initialState: state, reducer: feature.reducer,
                middleware: feature.middleware + [observer], clock: clock)
        }
        dispatch = { $1.dispatch($0) }
    }
}
