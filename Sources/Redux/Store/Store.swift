/// Holds an app's state, and changes it only by running actions through middleware and a reducer.
///
/// The contract:
///
/// 1. Middleware runs in the order listed, before the reducer. Each passes the action on, replaces
///    it or swallows it, and can read the state before and after.
/// 2. An action dispatched during a dispatch is queued, first in first out. The stack stays flat,
///    and the queue is empty when the outermost ``dispatch(_:)`` returns. An endless loop of
///    actions is stopped at ``actionLimit`` and reported to ``onEndlessLoop``.
/// 3. Subscribers get the current value at once, then each change, in the order they subscribed.
///    A value is compared with the one that its subscriber last received.
/// 4. A subscriber that is removed during a notification is not called again, and its neighbours
///    miss nothing.
/// 5. An effect is registered before ``dispatch(_:)`` returns. Once cancelled it never delivers,
///    even if it had not started or ignores cancellation. Starting an effect under a live id
///    replaces the old one. Ids belong to one store or scope, and a finished effect leaves
///    nothing behind.
/// 6. An error thrown by an effect cannot be lost: ``Effect/run(timeout:_:catch:)`` must map it to
///    an action.
/// 7. Dropping the last reference frees the store and cancels its effects.
/// 8. Any task may dispatch, and no action is lost: the main actor runs them one at a time.
@MainActor
public final class Store<State, Action> {
    @usableFromInline
    struct QueuedAction {
        @usableFromInline let action: Action
        /// Asked when the action's turn comes, because its effect may be cancelled by then.
        @usableFromInline let isStillWanted: (@MainActor () -> Bool)?

        @inlinable
        init(action: Action, isStillWanted: (@MainActor () -> Bool)?) {
            self.action = action
            self.isStillWanted = isStillWanted
        }
    }

    /// The current state.
    @inlinable public var state: State { currentState }

    /// The clock that this store's effects wait on.
    public let clock: EffectClock

    /// How many actions one dispatch may cause before they count as an endless loop.
    public var actionLimit: Int

    /// Called with the first action dropped from an endless loop; whatever it dispatches is dropped
    /// too. The default writes a line to standard error.
    public var onEndlessLoop: @MainActor (Action) -> Void = { _ in
        System.warn("Redux: stopped an endless loop of \(Action.self) actions")
    }

    // The checks slow every dispatch, so only debug builds make them. There they catch a
    // `deinit` that reads the store while a reducer is changing it.
    #if DEBUG
        @usableFromInline var currentState: State
        @usableFromInline var isDispatching = false
        @usableFromInline var queue: [QueuedAction] = []
        @usableFromInline var subscribers: [Subscriber<State>] = []
    #else
        @exclusivity(unchecked) @usableFromInline var currentState: State
        @exclusivity(unchecked) @usableFromInline var isDispatching = false
        @exclusivity(unchecked) @usableFromInline var queue: [QueuedAction] = []
        @exclusivity(unchecked) @usableFromInline var subscribers: [Subscriber<State>] = []
    #endif
    @usableFromInline let chain: Chain
    @usableFromInline let jobs: JobRegistry
    /// Lets test support see each action before any middleware does.
    #if !DEBUG
        @exclusivity(unchecked)
    #endif
    @usableFromInline package var spy: (@MainActor (Action) -> Void)?
    /// Set in a store that stands for a part of another: where its actions and effects go.
    @usableFromInline var forward: (@MainActor (Effect<Action>) -> Void)?

    /// Creates a store. Nothing is dispatched, except by ``Middleware/onStart(_:)``.
    @inlinable
    public init(
        initialState: State,
        reducer: Reducer<State, Action>,
        middleware: [Middleware<State, Action>] = [],
        clock: EffectClock = .real()
    ) {
        let links = middleware.flatMap { $0.makeLinks(clock) }
        chain = Self.makeChain(reducer: reducer, links: links)
        self.clock = clock
        actionLimit = 100_000
        currentState = initialState
        jobs = JobRegistry(clock: clock)
        queueingActions { start(links) }
    }

    /// Creates a store that runs a feature.
    @inlinable
    public convenience init(
        initialState: State,
        feature: Feature<State, Action>,
        clock: EffectClock = .real()
    ) {
        self.init(
            initialState: initialState, reducer: feature.reducer, middleware: feature.middleware,
            clock: clock)
    }

    deinit {
        System.onMainActor { [jobs] in jobs.cancelAll() }
    }

    /// Runs `action`, and every action that it causes at once. During a dispatch, queues it.
    @inlinable
    public func dispatch(_ action: Action) {
        guard !isDispatching else { return dispatch(action, if: nil) }
        queueingActions {
            spy?(action)
            chain(self, action)
        }
    }

    @inlinable @inline(never)
    func dispatch(_ action: Action, if isStillWanted: (@MainActor () -> Bool)?) {
        if let forward {
            forward(.send(action))
        } else if isDispatching {
            queue.append(QueuedAction(action: action, isStillWanted: isStillWanted))
        } else if isStillWanted?() ?? true {
            dispatch(action)
        }
    }

    /// Runs `body`, then the actions that it dispatched.
    @inlinable
    func queueingActions(during body: () -> Void) {
        isDispatching = true
        body()
        if !queue.isEmpty { drainQueue() }
        isDispatching = false
    }

    @inlinable @inline(never)
    func drainQueue() {
        var count = 0
        var firstDropped: Action?
        while !queue.isEmpty {
            let batch = queue
            queue = []
            for queued in batch where queued.isStillWanted?() ?? true {
                count += 1
                if count <= actionLimit {
                    spy?(queued.action)
                    chain(self, queued.action)
                } else if firstDropped == nil {
                    firstDropped = queued.action
                }
            }
        }
        guard let firstDropped else { return }
        onEndlessLoop(firstDropped)
        // What the handler dispatches could start the loop again. Asking ends its effect.
        for queued in queue {
            _ = queued.isStillWanted?()
        }
        queue = []
    }
}
