import Redux

/// Keeps a timer running for exactly as long as the form is throttled.
package func throttleMiddleware() -> Middleware<LoginState, LoginAction> {
    .after { _, old, new in
        switch (old.throttleDelay, new.throttleDelay) {
        case (nil, let delay?): .throttle(for: delay)
        case (_?, nil): .cancel(.throttle)
        default: .none
        }
    }
}

extension Effect<LoginAction> {
    static func throttle(for delay: Duration) -> Effect {
        send(.throttleEnded, after: delay).cancellable(id: .throttle)
    }
}
