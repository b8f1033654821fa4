import Redux

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// Everything that can happen to a login screen.
public indirect enum LoginAction: Hashable, Sendable {
    /// The user edited the e-mail.
    case emailChanged(String)
    /// The user edited the password.
    case passwordChanged(Secret)
    /// The user emptied the form.
    case resetTapped
    /// An undo or a redo put the form back.
    case formRestored(email: String, password: Secret)

    /// The user submitted the form.
    case loginTapped
    /// The server issued tokens. Every sign-in ends in this, whatever its method.
    case loginSucceeded(Session)
    /// The server refused the password or did not answer, or a method failed.
    case loginFailed(LoginError)
    /// The delay that the server asked for has passed.
    case throttleEnded

    /// The server accepted the password, and asked for a one-time code.
    case codeRequested(challenge: Secret)
    /// The user sent a one-time code.
    case codeSubmitted(Secret)
    /// The server refused the code, or did not answer.
    case codeFailed(LoginError)

    /// The user chose the ``SignInMethod`` with this name. The parameters are for this attempt alone.
    case methodTapped(String, parameters: [URLQueryItem] = [])
    /// The method is waiting for the user to do something.
    case approvalNeeded(Approval)
    /// A method ended in tokens, or the app got them by itself. ``loginSucceeded(_:)`` follows.
    ///
    /// The tokens take the place of any sign-in that is under way. The flow dates them, and then saves and
    /// renews them like any others. While the user is signed in, they are only revoked.
    case tokensReceived(Tokens, email: String = "")

    /// The user gave up signing in.
    case cancelTapped
    /// The user signed out.
    case logoutTapped

    /// The user asked for new tokens now.
    case refreshTapped
    /// It is time to renew the tokens, or to try that again.
    case renewalDue
    /// The server issued new tokens, to this store or to another that shares its sign-in.
    case renewalSucceeded(Session)
    /// The server refused to renew the tokens or did not answer, or another store ended the sign-in.
    case renewalFailed(LoginError)

    /// The storage was read, and holds this.
    case sessionRestored(SavedLogin)
    /// The storage could not be read at launch. See ``LoginState/isAwaitingStorage``.
    case storageUnreadable
    /// Another store or process may have changed the storage. The flow reads it at once, with no
    /// request, and signs out or takes up the sign-in that is there.
    case storageChanged

    /// Something happened to the profile.
    case profile(ProfileAction)
}

/// Everything that can happen to the signed-in user's profile.
public enum ProfileAction: Hashable, Sendable {
    /// The user signed in, or asked for the profile again.
    case requested
    /// The access token will not do, so the profile waits for a new one.
    case renewalNeeded
    /// The profile arrived.
    case loaded(Profile)
    /// The profile could not be loaded.
    case failed(LoginError)
}
