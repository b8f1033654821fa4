import Redux

/// Loads the profile on signing in, and tries once more if its token had to be renewed.
/// The ``SessionOwner`` cancels the request when the sign-in ends.
package func profileMiddleware(
    api: some AuthAPI,
    clock: EffectClock
) -> Middleware<LoginState, LoginAction> {
    @MainActor
    func load(_ session: Session, mayRenew: Bool) -> Effect<LoginAction> {
        let request = Effect.request(.profile) { send in
            let profile = try await RequestContext(tokens: session.tokens, mayRenew: mayRenew).run {
                try await api.profile(accessToken: session.tokens.access)
            }
            send(.profile(.loaded(profile)))
        } failure: { error in
            .profile(mayRenew && error == .sessionExpired ? .renewalNeeded : .failed(error))
        }
        return mayRenew ? request : request.named(.profileRetry)
    }

    return .after { action, old, new in
        guard let session = new.session else { return .none }
        let wasWaiting = old.session?.isProfileWaiting == true
        switch action {
        case .loginSucceeded where !old.isLoggedIn:
            return .send(.profile(.requested))
        case .sessionRestored where !old.isLoggedIn:
            return .send(.profile(session.isDue(now: clock.now) ? .renewalNeeded : .requested))
        case .profile(.requested) where !old.profile.isLoading:
            return load(session, mayRenew: true)
        case .renewalSucceeded where wasWaiting:
            return load(session, mayRenew: false)
        case .renewalFailed(let error) where wasWaiting:
            return .send(.profile(.failed(error)))
        case .profile(.renewalNeeded):
            // No renewal starts while the server wants a pause, so there is nothing to wait for.
            guard case .backingOff(_, let error) = session.renewal else { return .none }
            return .send(.profile(.failed(error)))
        default:
            return .none
        }
    }
}
