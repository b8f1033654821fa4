import Redux

/// What an app's launch closure made, whatever its types.
@MainActor
struct Launch {
    let clock: EffectClock
    let initialState: Box
    let feature: Box
    let greeting: [Line]
    let prelude: [String]
    let dispensableEffects: [EffectID]
    let commands: [Command]
    let probes: [AnyField]
    let details: (Box) -> [(name: String, value: String)]
    let problems: (Box) -> [String]
    /// The reducer alone.
    let reduce: (_ state: Box, _ action: Box) -> Box
    /// Makes the store, which shows `log` each action before any middleware sees it.
    let makeStore:
        (_ log: (@MainActor (Box) -> Void)?, @escaping Engine.Observer) -> (
            store: any AnyStore, dispatch: (Box) -> Void
        )

    /// Takes the closures out of `run`, since they may hold it.
    init<State, Action>(of run: Run<State, Action>, feature: Feature<State, Action>, engine: Engine)
    {
        let launchActions = run.launchActions.map { action in
            Middleware<State, Action>.onStart { _ in .send(action) }
        }
        let feature = Feature(
            reducer: feature.reducer, middleware: feature.middleware + launchActions)
        (clock, initialState, self.feature) = (run.clock, .of(run.initialState), .of(feature))
        (greeting, prelude, dispensableEffects) = (
            run.greeting, run.prelude, run.dispensableEffects
        )
        (commands, probes) = (run.commands, run.probes.map(\.erased))
        details = { [details = run.details] in details($0.open()) }
        problems = { [problems = run.problems] in problems($0.open()) }
        (run.commands, run.probes, run.details, run.problems) = ([], [], { _ in [] }, { _ in [] })
        reduce = { state, action in
            var state = state.open(as: State.self)
            feature.reducer(&state, action.open())
            return .of(state)
        }
        makeStore = { [initialState, clock] log, observe in
            let logger = Middleware<State, Action>.before { action, _ in
                log?(.of(action))
                return .none
            }
            let logged = Feature(
                reducer: feature.reducer,
                middleware: (log == nil ? [] : [logger]) + feature.middleware)
            let made = engine.makeStore(initialState, .of(logged), clock, observe)
            return (made.store.open(as: Store<State, Action>.self), made.dispatch)
        }
    }
}

/// A store, whatever its types.
@MainActor
protocol AnyStore {
    var effectChanges: Int { get }
    func cancel(_ id: EffectID)
    func cancelEffects()
    func reportEndlessLoops(to report: @escaping @MainActor () -> Void)
}

extension Store: AnyStore {
    func cancel(_ id: EffectID) {
        run(.cancel(id))
    }

    func reportEndlessLoops(to report: @escaping @MainActor () -> Void) {
        onEndlessLoop = { _ in report() }
    }
}
