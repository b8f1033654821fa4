@_exported import Redux

/// Everything that a login screen shows.
public struct LoginState: Hashable, Sendable {
    /// Where the user is in the flow. It has one value, so the user cannot be loading and logged in
    /// at once.
    public indirect enum Status: Hashable, Sendable {
        /// The form can be edited.
        case signedOut
        /// The e-mail and password are with the server, or a ``SignInMethod`` is under way.
        case signingIn
        /// The server accepted the password, and wants a one-time code for this challenge.
        case needsCode(challenge: Secret)
        /// The code is with the server.
        case verifyingCode(challenge: Secret)
        /// The server issued tokens.
        case signedIn(Session)
    }

    /// The e-mail, with no line breaks or invisible characters, and no space around it. A user name keeps
    /// the space at its end until it is sent.
    public var email: String
    /// The password exactly as typed. It is emptied once the server accepts it.
    public var password: Secret
    /// Where the user is in the flow.
    public var status: Status
    /// What the user must do, while a ``SignInMethod`` waits for that.
    public var approval: Approval?
    /// What went wrong last, until something clears it.
    public var error: LoginError?
    /// The signed-in user's profile.
    public var profile: Loadable<Profile, LoginError>
    /// Whether the storage could not be read at launch, as when the keychain is locked. The status is
    /// `signedOut` but the user may be signed in, so show no form yet. It ends when the storage is
    /// read, or the user acts.
    public var isAwaitingStorage: Bool
    /// Whether ``email`` may be a user name, which is any text but none. No action changes it.
    public var acceptsUserNames: Bool

    /// Creates a state; by default, an empty form.
    public init(
        email: String = "",
        password: Secret = "",
        status: Status = .signedOut,
        error: LoginError? = nil,
        profile: Loadable<Profile, LoginError> = .idle
    ) {
        self.email = email
        self.password = password
        self.status = status
        self.error = error
        self.profile = profile
        isAwaitingStorage = false
        acceptsUserNames = false
    }

    /// Whether a password or a code is with the server, or a method is under way.
    public var isLoading: Bool {
        switch status {
        case .signingIn, .verifyingCode: true
        case .signedOut, .needsCode, .signedIn: false
        }
    }

    /// Whether the user is signed in.
    public var isLoggedIn: Bool {
        if case .signedIn = status { true } else { false }
    }

    /// The error as a sentence for people.
    public var errorMessage: String? { error?.message }

    /// The session, while the user is signed in.
    public var session: Session? {
        if case .signedIn(let session) = status { session } else { nil }
    }

    /// Who is signed in, if the server has said. It is saved with the session.
    public var user: User? { session?.tokens.user }

    package var isSignedOut: Bool {
        if case .signedOut = status { true } else { false }
    }

    /// How long the server asked the form or the code to wait, while it does. The error is the whole record of
    /// a throttle, so the two cannot disagree.
    public var throttleDelay: Duration? {
        isLoading || isLoggedIn ? nil : error?.throttleDelay
    }

    /// Keeps the e-mail, and drops the password and the profile.
    mutating func startOver(as status: Status = .signedOut, error: LoginError? = nil) {
        password = ""
        self.status = status
        self.error = error
        profile = .idle
    }
}

extension LoginState.Status {
    /// A status without what it carries.
    public enum Name: String, CaseIterable, Sendable {
        /// One for each case of ``LoginState/Status``.
        case signedOut, signingIn, needsCode, verifyingCode, signedIn
    }

    /// Which status this is, for a view to compare or switch over.
    public var name: Name {
        switch self {
        case .signedOut: .signedOut
        case .signingIn: .signingIn
        case .needsCode: .needsCode
        case .verifyingCode: .verifyingCode
        case .signedIn: .signedIn
        }
    }

    package var challenge: Secret? {
        switch self {
        case .needsCode(let challenge), .verifyingCode(let challenge): challenge
        case .signedOut, .signingIn, .signedIn: nil
        }
    }

    /// The status with each of its secrets replaced.
    package func mapSecrets(_ transform: (Secret) -> Secret) -> Self {
        switch self {
        case .signedOut, .signingIn:
            return self
        case .needsCode(let challenge):
            return .needsCode(challenge: transform(challenge))
        case .verifyingCode(let challenge):
            return .verifyingCode(challenge: transform(challenge))
        case .signedIn(var session):
            session.tokens.access = transform(session.tokens.access)
            session.tokens.refresh = session.tokens.refresh.map(transform)
            session.tokens.idToken = session.tokens.idToken.map(transform)
            return .signedIn(session)
        }
    }
}
