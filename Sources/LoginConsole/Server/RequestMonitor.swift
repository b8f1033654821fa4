import Login
import LoginOAuth
import ReduxConsole

/// Stands before any backend, and keeps track of what the state does not show: the requests, and
/// the outcome of a revocation.
@MainActor
final class RequestMonitor: AuthAPI {
    enum Revocation: String, CaseIterable {
        case none, pending, done, failed
    }

    /// The time on the run's clock before which no code is sent.
    var earliestCodeTime: Duration = .zero
    /// Whether the user is still signed in by what the session file held at launch.
    var isSignedInFromFile = false
    /// The login's state after the latest action.
    private(set) var state = LoginState()
    /// The user names that the server has accepted, and that are therefore no misplaced passwords.
    private(set) var knownUserNames: Set<String> = []
    private var counts: [RequestKind: Int] = [:]
    /// How many of each kind the app is waiting for.
    private var openCounts: [RequestKind: Int] = [:]
    /// The tokens that are still to be revoked after a failure, and whether that was in the last logout.
    private var failedRevocations: [Tokens: (error: LoginError, isOfLastLogout: Bool)] = [:]
    private var hasRevoked = false
    let api: any AuthAPI
    private let run: LoginRun

    init(_ api: any AuthAPI, run: LoginRun) {
        self.api = api
        self.run = run
    }

    /// The outcome of the last logout, which may have more than one set of tokens to revoke.
    var revocation: Revocation {
        if revocationError != nil { return .failed }
        if openCounts[.logout, default: 0] > 0 { return .pending }
        return hasRevoked ? .done : .none
    }

    private var revocationError: LoginError? {
        failedRevocations.values.first(where: \.isOfLastLogout)?.error
    }

    func count(of kind: RequestKind) -> Int {
        counts[kind, default: 0]
    }

    var openRequests: [(name: String, value: String)] {
        let kinds = RequestKind.allCases.filter { openCounts[$0, default: 0] > 0 }
        return kinds.isEmpty
            ? [] : [("requests out", kinds.map(\.rawValue).joined(separator: ", "))]
    }

    var problems: [String] {
        let errors = [
            ("error", state.error), ("profile error", state.profile.error),
            ("renewal error", state.renewalError), ("revocation error", revocationError),
        ]
        return errors.compactMap { name, error in error.map { "\(name): \($0.explanation)" } }
    }

    /// Starts each logout's record afresh, and remarks on what the server refused.
    var middleware: Middleware<LoginState, LoginAction> {
        .after { [self] action, old, new in
            state = new
            if old.isLoggedIn, !new.isLoggedIn { isSignedInFromFile = false }
            switch action {
            case .loginTapped where isSignedInFromFile, .methodTapped where isSignedInFromFile:
                run.report(
                    ConsoleError(
                        "`login` did nothing, because the stored session is signed in; write `logout` first"
                    ))
            case .logoutTapped where old.isLoggedIn:
                hasRevoked = false
                failedRevocations = failedRevocations.filter { $0.key != old.session?.tokens }
                    .mapValues { ($0.error, false) }
            case .approvalNeeded where api is any ServerAPI:
                // Even a quiet script must say what it is waiting for.
                if run.isQuiet { run.log(LoginView.headline(new)) }
            case .loginSucceeded, .codeRequested: knownUserNames.insert(old.email)
            case .renewalFailed(let error) where error != .sessionExpired:
                run.warn("the renewal failed, and will be tried again: \(error.explanation)")
            default: break
            }
            return .none
        }
    }

    func login(email: String, password: Secret) async throws -> LoginResponse {
        try await counting(.login) { try await api.login(email: email, password: password) }
    }

    func verify(code: Secret, challenge: Secret) async throws -> Tokens {
        // A script would not wait for a sleep on the store's clock.
        if run.clock.now < earliestCodeTime {
            try await Task.sleep(for: earliestCodeTime - run.clock.now)
        }
        return try await counting(.code) { try await api.verify(code: code, challenge: challenge) }
    }

    func profile(accessToken: Secret) async throws -> Profile {
        try await counting(.profile) { try await api.profile(accessToken: accessToken) }
    }

    func refresh(refreshToken: Secret) async throws -> Tokens {
        try await counting(.refresh) { try await api.refresh(refreshToken: refreshToken) }
    }

    func logout(_ tokens: Tokens) async throws {
        try await counting(.logout) { try await revoke(tokens) }
    }

    private func revoke(_ tokens: Tokens) async throws {
        do {
            if let server = api as? any ServerAPI {
                guard try await server.revoke(tokens) else { return }
            } else {
                try await api.logout(tokens)
            }
            hasRevoked = true
            failedRevocations[tokens] = nil
        } catch {
            // With the fake, the end of a run cancels a request that is held. That is no failure.
            if Task.isCancelled, !CurrentEffect.hasTimedOut { throw error }
            let failure = Task.isCancelled ? .timeout : LoginError(error)
            guard failedRevocations[tokens] == nil else { throw error }
            failedRevocations[tokens] = (failure, true)
            run.warn("the revocation failed, so the tokens may still work: \(failure.explanation)")
            throw error
        }
    }

    private func counting<Answer>(_ kind: RequestKind, _ send: @MainActor () async throws -> Answer)
        async rethrows -> Answer
    {
        counts[kind, default: 0] += 1
        openCounts[kind, default: 0] += 1
        defer { openCounts[kind, default: 0] -= 1 }
        return try await send()
    }
}

extension LoginError {
    /// The error as a message gives it: `server (The server had a problem; try again later)`.
    fileprivate var explanation: String { "\(name) (\(message))" }
}
