import Redux

extension LoginAction {
    /// Signs in with tokens that were issued elsewhere, as by a browser or a passkey.
    ///
    /// The flow dates them with its store's clock, and then saves and renews them like any others.
    /// It gives up a sign-in that is under way. While the user is signed in, this changes nothing.
    public static func tokensReceived(_ tokens: Tokens, email: String = "") -> LoginAction {
        let session = Session(tokens: tokens, issuedAt: .undated)
        return .sessionRestored(SavedLogin(email: EmailAddress.clean(email), session: session))
    }
}

/// Replaces ``LoginAction/tokensReceived(_:email:)`` by the same action with today's date.
func datingMiddleware() -> Middleware<LoginState, LoginAction> {
    Middleware { store, action, next in
        guard case .sessionRestored(var login) = action, login.session?.issuedAt == .undated else {
            return next(action)
        }
        login.session?.issuedAt = store.clock.now
        guard !store.state.isSignedOut, !store.state.isLoggedIn else {
            return next(.sessionRestored(login))
        }
        next(.cancelTapped)
        store.dispatch(.sessionRestored(login))
    }
}

extension Duration {
    /// `LoginAction` is released and can take no new case, so a date that no clock will reach marks
    /// a session as not yet dated.
    fileprivate static let undated: Duration = .seconds(1e12)
}
