import Redux

/// Runs the one thing that a session's renewal is waiting for: a timer, or a request.
package func renewalMiddleware(
    api: some AuthAPI,
    clock: EffectClock
) -> Middleware<LoginState, LoginAction> {
    .after { action, old, new in
        guard let session = new.session else { return old.isLoggedIn ? .cancel(.renewal) : .none }
        guard session.renewal != old.session?.renewal else { return .none }
        let isResumed = if case .sessionRestored = action { true } else { false }
        return .renewal(of: session, isResumed: isResumed, api: api, clock: clock)
    }
}

extension Effect<LoginAction> {
    /// `isResumed` is for a session from before this store, whose tokens may be overdue.
    @MainActor
    static func renewal(of session: Session, isResumed: Bool, api: some AuthAPI, clock: EffectClock)
        -> Effect
    {
        switch session.renewal {
        case .scheduled:
            guard let delay = session.timeUntilDue(now: clock.now) else { return .cancel(.renewal) }
            if isResumed, delay <= .zero { return .send(.renewalDue) }
            // A server that issues tokens with no life must not be asked in a tight loop.
            return .send(.renewalDue, after: max(delay, .seconds(1))).cancellable(id: .renewal)

        case .inFlight:
            guard let token = session.tokens.refresh else { return .none }
            return .request(.renewal) { send in
                let tokens = try await api.refresh(refreshToken: token)
                if CurrentEffect.isGivenUp {
                    // The user has signed out, and nobody else will ever know of these tokens.
                    CurrentEffect.restartTimeout()
                    try await api.logout(tokens)
                }
                send(.renewalSucceeded(Session(tokens: tokens, issuedAt: clock.now)))
            } failure: {
                .renewalFailed($0)
            }
            .runningToItsEnd()

        case .backingOff(let failures, let error):
            let delay = max(.backoff(afterFailures: failures), error.throttleDelay ?? .zero)
            return .send(.renewalDue, after: delay).cancellable(id: .renewal)
        }
    }
}

extension Duration {
    /// The wait before the next try: 5 seconds, doubling up to 5 minutes.
    static func backoff(afterFailures failures: Int) -> Duration {
        .seconds(min(5 << min(failures - 1, 6), 300))
    }
}
