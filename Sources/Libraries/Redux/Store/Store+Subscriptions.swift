extension Store {
    /// Calls `receive` with a part of the state now, and again whenever that part changes.
    ///
    /// - Returns: A token that ends the subscription when it is cancelled or dropped.
    @inlinable
    public func subscribe<Value: Equatable>(
        to select: @escaping (State) -> Value,
        _ receive: @escaping @MainActor (Value) -> Void
    ) -> Subscription {
        var last: Value?
        return observe { state in
            let value = select(state)
            guard last != .some(value) else { return }
            last = value
            receive(value)
        }
    }

    /// Calls `receive` with the state now, and after every action.
    @usableFromInline
    package func observe(_ receive: @escaping @MainActor (State) -> Void) -> Subscription {
        let subscriber = Subscriber(receive: receive)
        subscribers.append(subscriber)
        queueingActions { receive(state) }
        return Subscription { [weak self, weak subscriber] in
            // It is held here until the array is whole again, because freeing it may end other
            // subscriptions.
            guard let subscriber else { return }
            subscriber.isActive = false
            self?.subscribers.removeAll { $0 === subscriber }
            withExtendedLifetime(subscriber) {}
        }
    }
}

extension Store where State: Equatable {
    /// Calls `receive` with the state now, and again whenever it changes.
    ///
    /// - Returns: A token that ends the subscription when it is cancelled or dropped.
    public func subscribe(_ receive: @escaping @MainActor (State) -> Void) -> Subscription {
        subscribe(to: { $0 }, receive)
    }
}

extension Store where State: Equatable & Sendable {
    /// The current state, then every change. It ends when the store is freed.
    ///
    /// Each access makes a new stream, which buffers the states that its reader has not yet taken.
    public var states: AsyncStream<State> {
        let (stream, continuation) = AsyncStream<State>.makeStream()
        let feed = StreamFeed(continuation)
        let subscription = subscribe { feed.continuation.yield($0) }
        continuation.onTermination = { _ in
            Task { @MainActor in subscription.cancel() }
        }
        return stream
    }
}

/// Finishes a stream when the subscriber that feeds it is freed.
private final class StreamFeed<Element> {
    let continuation: AsyncStream<Element>.Continuation

    init(_ continuation: AsyncStream<Element>.Continuation) {
        self.continuation = continuation
    }

    deinit {
        continuation.finish()
    }
}

/// Keeps a subscription to a ``Store`` alive. Cancel it or drop it to end the subscription.
@MainActor
public final class Subscription {
    private var end: (@MainActor () -> Void)?

    init(end: @escaping @MainActor () -> Void) {
        self.end = end
    }

    deinit {
        if let end { System.onMainActor(end) }
    }

    /// Ends the subscription at once, even in the middle of a notification.
    public func cancel() {
        end.take()?()
    }
}

@MainActor
@usableFromInline
final class Subscriber<State> {
    @usableFromInline let receive: @MainActor (State) -> Void
    @usableFromInline var isActive = true

    init(receive: @escaping @MainActor (State) -> Void) {
        self.receive = receive
    }
}
