import Redux

enum CounterAction: Equatable {
    case add(Int)
    case set(Int)
}

typealias CounterStore = Store<Int, CounterAction>

let counterReducer: Reducer<Int, CounterAction> = Reducer { count, action in
    switch action {
    case .add(let amount): count += amount
    case .set(let value): count = value
    }
}

@MainActor
func makeCounter(
    _ middleware: Middleware<Int, CounterAction>...,
    clock: EffectClock = .virtual()
) -> CounterStore {
    Store(initialState: 0, reducer: counterReducer, middleware: middleware, clock: clock)
}

/// A store whose state is the list of its actions.
@MainActor
func makeLog(clock: EffectClock = .virtual()) -> Store<[String], String> {
    Store(initialState: [], reducer: Reducer { $0.append($1) }, clock: clock)
}
