import Redux

/// Returns the state that follows `action`. It is pure, and it is the flow's one guard: an action
/// that does not apply in the current status changes nothing.
public func loginReducer(state: LoginState, action: LoginAction) -> LoginState {
    var state = state
    reduceForm(&state, action)
    reduceSignIn(&state, action)
    reduceRestoration(&state, action)
    reduceProfile(&state, action)
    reduceRenewal(&state, action)
    return state
}

/// Takes up what the storage holds, unless the user is already signing in.
private func reduceRestoration(_ state: inout LoginState, _ action: LoginAction) {
    switch action {
    case .storageUnreadable where state.isSignedOut:
        state.isAwaitingStorage = true
    case .sessionRestored(let saved) where state.isSignedOut:
        state.email = saved.email
        state.isAwaitingStorage = false
        state.startOver(as: saved.session.map { .signedIn($0) } ?? .signedOut)
    case .emailChanged, .passwordChanged, .resetTapped, .formRestored, .loginTapped, .methodTapped,
        .tokensReceived, .logoutTapped:
        // The user has gone on without the storage, so what it holds must not take over the form.
        state.isAwaitingStorage = false
    default:
        break
    }
}

private func reduceProfile(_ state: inout LoginState, _ action: LoginAction) {
    guard case .profile(let action) = action, state.isLoggedIn else { return }
    switch action {
    case .requested, .renewalNeeded: state.profile = .loading
    case .loaded(let profile) where state.profile.isLoading:
        state.profile = .loaded(profile)
        if state.email.isEmpty { state.email = EmailAddress.clean(profile.email ?? "") }
        if let user = profile.user { state.learn(user) }
    case .failed(let error) where state.profile.isLoading: state.profile = .failed(error)
    case .loaded, .failed: break
    }
}

extension LoginState {
    /// Takes the user from a profile, unless an ID token describes the user, or the sign-in named another.
    fileprivate mutating func learn(_ user: User) {
        guard var session, session.tokens.idToken == nil,
            session.tokens.user?.isSamePerson(as: user) != false
        else { return }
        session.tokens.user = user
        status = .signedIn(session)
    }
}
