import Observation

/// A ``Store`` as an `Observable` object, for a SwiftUI view to read and bind to.
///
/// A view that reads a stored property, as in `store.email`, is redrawn only when that changes. This
/// is a separate type so that a store with no such view pays nothing for observation.
@MainActor
@dynamicMemberLookup
public final class ObservableStore<State: Equatable, Action>: Observable {
    private let source: any ObservedState<State>
    private let send: @MainActor (Action) -> Void

    /// Wraps `store`, and keeps it alive.
    public init(_ store: Store<State, Action>) {
        source = WholeState(of: store)
        send = store.dispatch
    }

    private init(source: some ObservedState<State>, send: @escaping @MainActor (Action) -> Void) {
        self.source = source
        self.send = send
    }

    /// The whole state. Whoever reads it hears of every change to any field.
    public var state: State { source.read(\.self) }

    /// Dispatches `action` to the store.
    public func dispatch(_ action: Action) {
        send(action)
    }

    /// One field of the state. Whoever reads a stored property hears only of changes to it.
    ///
    /// Whoever reads a computed property or a subscript hears of every change to ``state``. Such a
    /// key path is never evaluated unasked, because it may trap, as an index that is gone does.
    public subscript<Value: Equatable>(dynamicMember field: KeyPath<State, Value>) -> Value {
        field.isStored ? source.read(field) : state[keyPath: field]
    }

    /// A field in both directions: setting it dispatches an action, and the reducer decides.
    ///
    /// Setting the value that it has does nothing, as a text field does when it gains focus.
    public subscript<Value: Equatable>(
        field: KeyPath<State, Value>,
        send action: (Value) -> Action
    ) -> Value {
        get { self[dynamicMember: field] }
        set { if newValue != self[dynamicMember: field] { dispatch(action(newValue)) } }
    }

    /// A part of this store, for a view that knows only that part. If the part is a stored
    /// property, its own stored properties are observed singly.
    public func scoped<ChildState, ChildAction>(
        state field: KeyPath<State, ChildState>,
        embed: @escaping @MainActor (ChildAction) -> Action
    ) -> ObservableStore<ChildState, ChildAction> {
        ObservableStore<ChildState, ChildAction>(source: PartOfState(whole: self, path: field)) {
            self.dispatch(embed($0))
        }
    }
}

/// Where an observable store reads its state.
@MainActor
private protocol ObservedState<State> {
    associatedtype State

    /// Reads a stored property, and tells Observation that the reader depends on it.
    func read<Value: Equatable>(_ field: KeyPath<State, Value>) -> Value
}

private final class WholeState<State, Action>: ObservedState {
    private let store: Store<State, Action>
    private var fields: [PartialKeyPath<State>: ObservedField] = [:]
    private var subscriptions: [Subscription] = []

    init(of store: Store<State, Action>) {
        self.store = store
    }

    func read<Value: Equatable>(_ field: KeyPath<State, Value>) -> Value {
        if fields[field] == nil {
            let observed = ObservedField()
            subscriptions.append(
                store.subscribe(to: { $0[keyPath: field] }, { _ in observed.noteChange() }))
            fields[field] = observed
        }
        fields[field]?.noteRead()
        return store.state[keyPath: field]
    }
}

private struct PartOfState<Whole: Equatable, Action, State>: ObservedState {
    let whole: ObservableStore<Whole, Action>
    let path: KeyPath<Whole, State>

    func read<Value: Equatable>(_ field: KeyPath<State, Value>) -> Value {
        whole[dynamicMember: path.appending(path: field)]
    }
}

/// Stands for one field towards Observation, which tracks objects and their properties.
private final class ObservedField: Observable {
    private let registrar = ObservationRegistrar()

    func noteRead() {
        registrar.access(self, keyPath: \.self)
    }

    func noteChange() {
        registrar.withMutation(of: self, keyPath: \.self) {}
    }
}

extension KeyPath {
    /// Whether it is made of stored properties alone. Those can never trap, and are few.
    fileprivate var isStored: Bool { MemoryLayout<Root>.offset(of: self) != nil }
}
