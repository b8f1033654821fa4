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
