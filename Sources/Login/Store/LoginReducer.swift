import Redux

/// Returns the state that follows `action`. It is pure, and it is the flow's one guard: an action
/// that does not apply in the current status changes nothing.
public func loginReducer(state: LoginState, action: LoginAction) -> LoginState {
    var state = state
    reduceLogin(&state, action)
    return state
}

func reduceLogin(_ state: inout LoginState, _ action: LoginAction) {
    reduceForm(&state, action)
    reduceSignIn(&state, action)
    reduceRestoration(&state, action)
    if state.isLoggedIn {
        scopedProfileReducer(&state, action)
        reduceRenewal(&state, action)
    }
}

/// Takes up what an earlier run saved, unless the user is already signing in.
private func reduceRestoration(_ state: inout LoginState, _ action: LoginAction) {
    guard case .sessionRestored(let saved) = action, state.isSignedOut else { return }
    state.email = saved.email
    state.startOver(as: saved.session.map { .signedIn($0) } ?? .signedOut)
}

/// The profile feature, which knows nothing of the login around it.
private let profileReducer: Reducer<Loadable<Profile, LoginError>, ProfileAction> =
    Reducer { profile, action in
        switch action {
        case .requested, .renewalNeeded: profile = .loading
        case .loaded(let loaded) where profile.isLoading: profile = .loaded(loaded)
        case .failed(let error) where profile.isLoading: profile = .failed(error)
        case .loaded, .failed: break
        }
    }

private let scopedProfileReducer: Reducer<LoginState, LoginAction> =
    profileReducer.scoped(state: \.profile) { action in
        if case .profile(let nested) = action { nested } else { nil }
    }
