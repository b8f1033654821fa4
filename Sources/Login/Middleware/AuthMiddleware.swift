import Redux

/// Sends the password and the code, and cancels an attempt that is given up.
package func authMiddleware(
    api: some AuthAPI, clock: EffectClock, keeper: SessionKeeper
) -> Middleware<LoginState, LoginAction> {
    @MainActor
    func signIn(with tokens: Tokens, _ send: Effect<LoginAction>.Send) {
        send(.loginSucceeded(Session(tokens: tokens, issuedAt: clock.now)))
        keeper.revokeUnlessTaken(tokens)
    }

    return .after { action, old, new in
        if case .tokensReceived(let tokens, _) = action, !old.isLoggedIn {
            let session = Session(tokens: tokens, issuedAt: clock.now)
            return .send(.loginSucceeded(session)).cancellable(id: .signIn)
        }
        if old.isLoading { return new.isLoading ? .none : .cancel(.signIn) }
        switch action {
        case .loginTapped where new.isLoading:
            return .request(.signIn) { send in
                let response = try await keeper.context.run {
                    try await api.login(email: new.email, password: new.password)
                }
                switch response {
                case .signedIn(let tokens): signIn(with: tokens, send)
                case .needsCode(let challenge): send(.codeRequested(challenge: challenge))
                }
            } failure: {
                .loginFailed($0)
            }

        case .codeSubmitted(let typed):
            guard case .verifyingCode(let challenge) = new.status else { return .none }
            let code = OneTimeCode.clean(typed)
            // The server would count an empty code among the few tries that a challenge has.
            if code.isEmpty { return .send(.codeFailed(.invalidCode)) }
            return .request(.signIn) { send in
                try await signIn(with: api.verify(code: code, challenge: challenge), send)
            } failure: {
                .codeFailed($0)
            }

        default:
            return .none
        }
    }
}
