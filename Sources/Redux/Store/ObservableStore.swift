import Observation

/// A ``Store`` as an `Observable` object, for a SwiftUI view to read and bind to.
///
/// A view that reads a field, as in `store.email`, is redrawn only when that field changes. This is
/// a separate type so that a store with no such view pays nothing for observation.
@MainActor
@Observable
@dynamicMemberLookup
public final class ObservableStore<State: Equatable, Action> {
    /// The whole state. Whoever reads it hears of every change to any field.
    public private(set) var state: State

    private let store: Store<State, Action>
    @ObservationIgnored private var subscriptions: [Subscription] = []
    @ObservationIgnored private var fields: [PartialKeyPath<State>: ObservedField] = [:]

    /// Wraps `store`, and keeps it alive.
    public init(_ store: Store<State, Action>) {
        self.store = store
        state = store.state
        subscriptions = [store.subscribe { [weak self] in self?.state = $0 }]
    }

    /// Dispatches `action` to the store.
    public func dispatch(_ action: Action) {
        store.dispatch(action)
    }

    /// One field of the state. Whoever reads it hears only of changes to it.
    public subscript<Value: Equatable>(dynamicMember field: KeyPath<State, Value>) -> Value {
        if fields[field] == nil {
            let observed = ObservedField()
            subscriptions.append(
                store.subscribe(to: { $0[keyPath: field] }, { _ in observed.change() }))
            fields[field] = observed
        }
        fields[field]?.read()
        return store.state[keyPath: field]
    }

    /// A field in both directions: setting it dispatches an action, and the reducer decides.
    ///
    /// Setting the value that it has does nothing, as a text field does when it gains focus.
    public subscript<Value: Equatable>(
        field: KeyPath<State, Value>,
        send action: (Value) -> Action
    ) -> Value {
        get { self[dynamicMember: field] }
        set { if newValue != store.state[keyPath: field] { dispatch(action(newValue)) } }
    }

    /// A part of this store, for a view that knows only that part. Its fields are observed singly.
    public func scoped<ChildState, ChildAction>(
        state field: KeyPath<State, ChildState>,
        embed: @escaping @MainActor (ChildAction) -> Action
    ) -> ObservableStore<ChildState, ChildAction> {
        let child = Store(mirroring: store.state[keyPath: field], clock: store.clock) { [store] in
            store.run($0.map(embed))
        }
        let observable = ObservableStore<ChildState, ChildAction>(child)
        observable.subscriptions.append(store.subscribe(to: { $0[keyPath: field] }, child.mirror))
        return observable
    }
}

/// Stands for one field towards Observation, which tracks objects and their properties.
private final class ObservedField: Observable {
    private let registrar = ObservationRegistrar()

    func read() {
        registrar.access(self, keyPath: \.self)
    }

    func change() {
        registrar.withMutation(of: self, keyPath: \.self) {}
    }
}
