/// A link in the chain that every action passes through on its way to the reducer.
public struct Middleware<State, Action>: Sendable {
    /// Calls `next` with the action to pass it on, with another to replace it, or not at all to
    /// swallow it. The store has the old state until `next` returns, and then the new one.
    public typealias Handler =
        @MainActor (_ store: Store<State, Action>, _ action: Action, _ next: (Action) -> Void)
        -> Void

    /// A struct, because an array of bare closures wraps each call in a thunk.
    @usableFromInline
    struct Reaction: Sendable {
        @usableFromInline let effect: @MainActor (Action, State, State) -> Effect<Action>

        @inlinable
        init(effect: @escaping @MainActor (Action, State, State) -> Effect<Action>) {
            self.effect = effect
        }
    }

    @usableFromInline
    enum Form: Sendable {
        case handler(Handler)
        case reaction(Reaction)
    }

    @usableFromInline let form: Form

    @inlinable
    init(form: Form) {
        self.form = form
    }

    /// Middleware with full control over the action.
    @inlinable
    public init(_ handle: @escaping Handler) {
        form = .handler(handle)
    }

    /// Starts an effect for each action before the reducer sees it, then passes the action on.
    @inlinable
    public static func before(
        _ effect: @escaping @MainActor (_ action: Action, _ state: State) -> Effect<Action>
    ) -> Middleware {
        Middleware { store, action, next in
            store.run(effect(action, store.state))
            next(action)
        }
    }

    /// Passes each action on, then starts an effect for what it changed.
    ///
    /// Acting on the change instead of the action leaves the reducer as the one guard: a second
    /// tap changes nothing, so it starts nothing.
    @inlinable
    public static func after(
        _ effect:
            @escaping @MainActor (_ action: Action, _ old: State, _ new: State) -> Effect<Action>
    ) -> Middleware {
        Middleware(form: .reaction(Reaction(effect: effect)))
    }

    /// Writes a line for each action, before the reducer sees it. A ``Secret`` is masked.
    public static func logger(
        describe: @escaping @MainActor (Action) -> String = { String(describing: $0) },
        to write: @escaping @MainActor (String) -> Void
    ) -> Middleware {
        Middleware { _, action, next in
            write(describe(action))
            next(action)
        }
    }

    /// Maps actions to events for a sink, such as analytics or navigation.
    ///
    /// `event` sees the state before and after the action, and returns `nil` to report nothing.
    public static func events<Event>(
        _ event: @escaping @MainActor (_ action: Action, _ old: State, _ new: State) -> Event?,
        to sink: @escaping @MainActor (Event) -> Void
    ) -> Middleware {
        after { action, old, new in
            if let event = event(action, old, new) { sink(event) }
            return .none
        }
    }
}
