import Login

extension LoginApp {
    package static func refusal(of action: LoginAction, in state: LoginState) -> String? {
        switch action {
        case .emailChanged, .passwordChanged, .resetTapped, .sessionRestored:
            if state.isSignedOut { return nil }
            return "the form is locked; `\(state.isLoggedIn ? "logout" : "cancel")` first"
        case .loginTapped:
            return loginRefusal(in: state)
        case .codeSubmitted:
            if state.status.name == .needsCode { return nil }
            return state.status.name == .verifyingCode
                ? "a code is being checked already" : "no code has been asked for"
        case .cancelTapped:
            return interruption(in: state) == nil ? "there is no sign-in to cancel" : nil
        case .logoutTapped:
            return state.isSignedOut ? "already signed out" : nil
        case .profile(.requested):
            if !state.isLoggedIn { return "not signed in" }
            return state.profile.isLoading ? "the profile is loading already" : nil
        case .refreshTapped:
            return state.session.map(refreshRefusal) ?? "not signed in"
        default:
            return nil
        }
    }

    private static func loginRefusal(in state: LoginState) -> String? {
        switch state.status {
        case .signedOut:
            state.throttleDelay == nil ? nil : "the server asked for a pause; nothing was sent"
        case .signingIn, .verifyingCode: "already signing in"
        case .needsCode: "the server wants a code; send it with `code`"
        case .signedIn: "already signed in"
        }
    }

    private static func refreshRefusal(_ session: Session) -> String? {
        if !session.canRenew { return "the server gave no refresh token" }
        if session.renewal.isThrottled {
            return "the server asked for a pause; the renewal follows it"
        }
        return session.renewal.isInFlight ? "the tokens are being renewed already" : nil
    }
}
