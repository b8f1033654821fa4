import Redux

/// Edits to the e-mail and the password, and the throttle that some of them lift.
func reduceForm(_ state: inout LoginState, _ action: LoginAction) {
    guard state.isSignedOut else { return }
    switch action {
    case .emailChanged(let email):
        state.editEmail(email)
    case .passwordChanged(let password):
        state.password = password
        if state.throttleDelay == nil { state.error = nil }
    case .formRestored(let email, let password):
        state.password = password
        state.editEmail(email)
    case .resetTapped:
        state.email = ""
        state.startOver()
    default:
        break
    }
}

extension LoginState {
    fileprivate mutating func editEmail(_ typed: String) {
        let cleaned = EmailAddress.clean(typed)
        // The server throttles an account, however its address is capitalised.
        if throttleDelay == nil
            || EmailAddress.key(cleaned) != EmailAddress.key(EmailAddress.clean(email))
        {
            error = nil
        }
        // The next key may make a space at the end one in the middle of a user name.
        email = acceptsUserNames ? EmailAddress.clean(typed, trimsEnd: false) : cleaned
    }
}
