import Login

/// Why the reducer will ignore a command; `nil` if it applies.
extension LoginState {
    var whyNotEdit: String? {
        isSignedOut ? nil : "the form is locked; `\(isLoggedIn ? "logout" : "cancel")` first"
    }

    var whyNotLogIn: String? {
        switch status {
        case .signedOut: whyNotSendYet
        case .signingIn, .verifyingCode: "already signing in"
        case .needsCode: "the server wants a code; send it with `code`"
        case .signedIn: "already signed in"
        }
    }

    var whyNotSendCode: String? {
        if status.name == .needsCode { return whyNotSendYet }
        return status.name == .verifyingCode
            ? "a code is being checked already" : "no code has been asked for"
    }

    private var whyNotSendYet: String? {
        throttleDelay == nil ? nil : "the server asked for a pause; nothing was sent"
    }

    var whyNotCancel: String? { isSignedOut || isLoggedIn ? "there is no sign-in to cancel" : nil }

    var whyNotLogOut: String? { isSignedOut ? "already signed out" : nil }

    var whyNotLoadProfile: String? {
        if !isLoggedIn { return "not signed in" }
        return profile.isLoading ? "the profile is loading already" : nil
    }

    var whyNotRenew: String? {
        guard let session else { return "not signed in" }
        if !session.canRenew { return "the server gave no refresh token" }
        if session.renewal.isThrottled {
            return "the server asked for a pause; the renewal follows it"
        }
        return session.renewal.isInFlight ? "the tokens are being renewed already" : nil
    }
}
