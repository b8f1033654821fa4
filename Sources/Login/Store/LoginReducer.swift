import Redux

/// Returns the state that follows `action`. It is pure, and it is the flow's one guard: an action
/// that does not apply in the current status changes nothing.
@inlinable
public func loginReducer(state: LoginState, action: LoginAction) -> LoginState {
    var state = state
    reduceLogin(&state, action)
    return state
}

@usableFromInline
package func reduceLogin(_ state: inout LoginState, _ action: LoginAction) {
    reduceForm(&state, action)
    reduceSignIn(&state, action)
    reduceRestoration(&state, action)
    if state.isLoggedIn {
        scopedProfileReducer(&state, action)
        reduceRenewal(&state, action)
    }
}

private let scopedProfileReducer: Reducer<LoginState, LoginAction> =
    profileReducer.scoped(state: \.profile) { action in
        if case .profile(let nested) = action { nested } else { nil }
    }
