import Redux

/// Keeps a timer running for exactly as long as the form is throttled.
package func throttleMiddleware() -> [Middleware<LoginState, LoginAction>] {
    @MainActor
    func timer(from old: Duration?, to new: Duration?) -> Effect<LoginAction> {
        switch (old, new) {
        case (nil, let delay?): .send(.throttleEnded, after: delay).cancellable(id: .throttle)
        case (_?, nil): .cancel(.throttle)
        default: .none
        }
    }

    return [
        .onStart { timer(from: nil, to: $0.throttleDelay) },
        .after { _, old, new in timer(from: old.throttleDelay, to: new.throttleDelay) },
    ]
}
