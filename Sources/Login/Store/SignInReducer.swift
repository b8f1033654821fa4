/// The way from the form to a session, by password and second factor or by a method, and the ways back.
func reduceSignIn(_ state: inout LoginState, _ action: LoginAction) {
    switch action {
    case .loginTapped where state.isSignedOut && state.throttleDelay == nil:
        if state.acceptsUserNames { state.email = EmailAddress.clean(state.email) }
        state.error = state.formError
        if state.error == nil { state.status = .signingIn }

    case .methodTapped where state.isSignedOut:
        state.status = .signingIn
        state.error = nil

    case .approvalNeeded(let approval) where state.status == .signingIn:
        state.approval = approval

    case .tokensReceived(_, let email) where !state.isLoggedIn:
        state.email = EmailAddress.clean(email)
        state.startOver(as: .signingIn)

    case .loginSucceeded(let session) where state.isLoading:
        state.startOver(as: .signedIn(session))

    case .loginFailed(let error) where state.status == .signingIn:
        state.status = .signedOut
        state.error = error

    case .codeRequested(let challenge) where state.status == .signingIn:
        state.startOver(as: .needsCode(challenge: challenge))

    case .throttleEnded where state.throttleDelay != nil:
        state.error = nil

    case .codeSubmitted where state.throttleDelay == nil:
        guard case .needsCode(let challenge) = state.status else { return }
        state.status = .verifyingCode(challenge: challenge)
        state.error = nil

    case .codeFailed(let error):
        guard case .verifyingCode(let challenge) = state.status else { return }
        state.status = error == .codeExpired ? .signedOut : .needsCode(challenge: challenge)
        state.error = error

    case .logoutTapped where state.isLoggedIn:
        state.startOver()

    case .cancelTapped, .logoutTapped:
        guard !state.isSignedOut, !state.isLoggedIn else { return }
        state.status = .signedOut
        state.error = nil

    default:
        break
    }
    if state.approval != nil, state.status != .signingIn { state.approval = nil }
}

extension LoginState {
    fileprivate var formError: LoginError? {
        if acceptsUserNames ? email.isEmpty : !EmailAddress.isValid(email) { return .invalidEmail }
        return password.isEmpty ? .emptyPassword : nil
    }
}
