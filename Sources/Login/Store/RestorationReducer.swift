/// Takes up what an earlier run saved, unless the user is already signing in.
func reduceRestoration(_ state: inout LoginState, _ action: LoginAction) {
    guard case .sessionRestored(let saved) = action, state.isSignedOut else { return }
    state.email = saved.email
    state.startOver(as: saved.session.map { .signedIn($0) } ?? .signedOut)
}
