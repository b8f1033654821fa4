import Redux

/// What every step does with an app's states and actions, specialised in the app's own module.
@MainActor
struct Engine {
    typealias Observer = @MainActor (_ action: Box, _ new: Box) -> Void

    /// Makes a store of a state and a feature, and a function that dispatches to it.
    let makeStore:
        (Box, Box, EffectClock, @escaping Observer) -> (store: Box, dispatch: (Box) -> Void)
    let areSameState: (Box, Box) -> Bool
    let areSameAction: (Box, Box) -> Bool
    let redacted: (Box) -> Box
    let announcement: (_ action: Box, _ old: Box, _ new: Box, Theme) -> [Line]

    init<State, Action>(for app: ConsoleApp<State, Action>) {
        makeStore = { state, feature, clock, observe in
            let feature = feature.open(as: Feature<State, Action>.self)
            var typed: Box?
            // Last in the chain, so that it sees just what the reducer does.
            let observer = Middleware<State, Action>.after { action, _, new in
                // Middleware may have replaced the action that was typed.
                let box = typed.take().flatMap { $0.open() == action ? $0 : nil }
                observe(box ?? .of(action), .of(new))
                return .none
            }
            let store = Store(
                initialState: state.open(), reducer: feature.reducer,
                middleware: feature.middleware + [observer], clock: clock)
            let dispatch = { (action: Box) in
                typed = action
                store.dispatch(action.open())
            }
            return (.of(store), dispatch)
        }
        areSameState = { $0.open(as: State.self) == $1.open() }
        areSameAction = { $0.open(as: Action.self) == $1.open() }
        redacted = { [redact = app.redact] box in
            var state = box.open(as: State.self)
            redact(&state)
            return state == box.open() ? box : .of(state)
        }
        announcement = { [announce = app.announcement] in
            announce($0.open(), $1.open(), $2.open(), $3)
        }
    }
}
