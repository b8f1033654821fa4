import Observation

/// A ``Store`` as an `Observable` object, for a SwiftUI view to read and bind to.
///
/// It is a separate type so that a store with no such view pays nothing for observation.
@MainActor
@Observable
public final class ObservableStore<State: Equatable, Action> {
    /// The store's current state. Observers hear of a change only when it differs.
    public private(set) var state: State

    private let store: Store<State, Action>
    @ObservationIgnored private var subscription: Subscription?

    /// Wraps `store`, and keeps it alive.
    public init(_ store: Store<State, Action>) {
        self.store = store
        state = store.state
        subscription = store.subscribe { [weak self] in self?.state = $0 }
    }

    /// Dispatches `action` to the store.
    public func dispatch(_ action: Action) {
        store.dispatch(action)
    }
}
