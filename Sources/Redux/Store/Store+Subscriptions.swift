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
        return add(
            Subscriber { state in
                let value = select(state)
                guard last != .some(value) else { return }
                last = value
                receive(value)
            })
    }

    @usableFromInline
    func add(_ subscriber: Subscriber<State>) -> Subscription {
        subscribers.append(subscriber)
        if isDispatching {
            subscriber.receive(state)
        } else {
            queueingActions { subscriber.receive(state) }
        }
        // By identity, because a weak reference would slow every retain of the subscriber.
        return Subscription { [weak self, identity = ObjectIdentifier(subscriber)] in
            guard
                let index = self?.subscribers.firstIndex(where: { ObjectIdentifier($0) == identity }
                )
            else { return }
            // Held until the array is whole again: freeing it may end other subscriptions.
            let removed = self?.subscribers.remove(at: index)
            removed?.isActive = false
        }
    }
}

extension Store where State: Equatable {
    /// Calls `receive` with the state now, and again whenever it changes.
    ///
    /// - Returns: A token that ends the subscription when it is cancelled or dropped.
    @inlinable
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
