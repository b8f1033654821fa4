import Files
import Login
import ReduxConsole

/// The login's storage for `--session`: a file that other programs may be using too.
///
/// It also stands before the backend, so that each renewal starts from what the file holds now.
/// `SharedSession+Renewal.swift` has that part.
@MainActor
final class SharedSession: LoginStorage {
    /// What another program has done to the file.
    enum ExternalChange {
        /// The file holds other tokens for the same user.
        case newTokens(Session)
        /// The file is signed out, or belongs to another user.
        case ended
    }

    let file: SessionFile
    let api: any AuthAPI
    let run: LoginRun
    /// The user who signed in last in this program.
    private(set) var email: String
    /// The file as this program last read or wrote it. After a save that failed, this is older than
    /// the state, and so the state cannot tell whether another program has changed the file.
    var known: SavedLogin?
    /// Another program's refresh token, which the state lacks until a renewal with it succeeds.
    var adoptedToken: Secret?
    var renewalLock: FileLock?

    /// The action that is being dispatched, which decides what a save may replace.
    private var currentAction: LoginAction?
    /// Another program's tokens that a save has removed, and that nobody else would revoke.
    private var replacedTokens: Tokens?
    private var isSignedInFromFile: Bool

    /// Reads the file, so that one that cannot be used ends the run before its first line.
    init(file: SessionFile, api: any AuthAPI, run: LoginRun) throws {
        self.file = file
        self.api = api
        self.run = run
        known = try file.load()
        email = known?.email ?? ""
        isSignedInFromFile = known?.session != nil
    }

    /// Tells ``save(_:)`` which action it is saving for, and revokes the tokens that a save replaces.
    /// It must come before the login's own middleware.
    var middleware: Middleware<LoginState, LoginAction> {
        Middleware { [self] store, action, next in
            currentAction = action
            next(action)
            currentAction = nil
            if let tokens = replacedTokens.take() { store.run(.revocation(of: tokens, at: api)) }
            if action == .loginTapped, isSignedInFromFile {
                run.warn(
                    "`login` did nothing, because the session in \(file.file.path) is signed in")
            }
        }
    }

    func load() -> SavedLogin? { known }

    func save(_ login: SavedLogin) throws {
        email = login.email
        guard let session = login.session else { return try saveSignOut(login) }
        // A renewal has saved its tokens already, unless that failed. Adopted ones are newer still.
        let isInFile = session.tokens.hasSameSecrets(as: known?.session?.tokens)
        guard isSigningIn || (!isInFile && adoptedToken == nil) else { return }
        try write(login)
    }

    /// Writes `login`, unless another program has changed the file in a way that must stay.
    ///
    /// - Returns: That change, if the file was left as it is.
    @discardableResult
    func write(_ login: SavedLogin) throws -> ExternalChange? {
        var found: SavedLogin?
        try file.update { current in
            found = current
            return mayReplace(current) ? login : nil
        }
        guard mayReplace(found) else { return externalChange(in: found) }
        noteReplacement(of: found, by: login)
        return nil
    }

    func externalChange(in current: SavedLogin?) -> ExternalChange? {
        let user = current.map { EmailAddress.key($0.email) }
        let hasKnownTokens =
            current?.session?.tokens.hasSameSecrets(as: known?.session?.tokens)
            ?? (known?.session == nil)
        if hasKnownTokens, user == known.map({ EmailAddress.key($0.email) }) { return nil }
        guard user == EmailAddress.key(email), let session = current?.session else { return .ended }
        return .newTokens(session)
    }

    private func saveSignOut(_ login: SavedLogin) throws {
        isSignedInFromFile = false
        renewalLock = nil
        // The flow revokes only the tokens of its state.
        if adoptedToken.take() != nil, currentAction == .logoutTapped {
            replacedTokens = known?.session?.tokens
        }
        do {
            try write(login)
        } catch {
            // The tokens must go even from a full disk, and that may make room for the e-mail.
            guard let current = try? file.load(), current.session != nil, mayReplace(current),
                (try? file.file.erase()) != nil
            else { throw error }
            noteReplacement(of: current, by: nil)
            try write(login)
        }
    }

    private var isSigningIn: Bool {
        switch currentAction {
        case .loginSucceeded, .sessionRestored: true
        default: false
        }
    }

    /// A sign-in replaces anything, and a logout ends the user's session whoever renewed it last.
    /// Any other save, such as an expiry or a second try, gives way to another program's.
    private func mayReplace(_ current: SavedLogin?) -> Bool {
        switch externalChange(in: current) {
        case nil: true
        case .newTokens: isSigningIn || currentAction == .logoutTapped
        case .ended: isSigningIn
        }
    }

    private func noteReplacement(of old: SavedLogin?, by new: SavedLogin?) {
        // Some servers give each sign-in of a user the same token, which must go on working.
        if externalChange(in: old) != nil, let tokens = old?.session?.tokens,
            tokens.access != new?.session?.tokens.access
        {
            replacedTokens = tokens
        }
        known = new
    }
}

extension Tokens {
    /// Some servers renew the refresh token and keep the access token, so both are compared.
    fileprivate func hasSameSecrets(as other: Tokens?) -> Bool {
        access == other?.access && refresh == other?.refresh
    }
}
