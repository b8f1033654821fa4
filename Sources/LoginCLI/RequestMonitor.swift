import Console
import Login
import LoginOAuth

/// Stands before any backend, and keeps track of what the state does not show: the requests, and
/// the outcome of a revocation.
@MainActor
final class RequestMonitor: AuthAPI {
    enum Revocation: String, CaseIterable {
        case none, pending, done, failed
    }

    struct Request: Hashable {
        let kind: RequestKind
        /// Its place among the requests of its kind, from 1.
        let number: Int
    }

    private(set) var counts: [RequestKind: Int] = [:]
    /// The requests that the app is waiting for.
    private(set) var awaited: Set<Request> = []
    /// The first failure to revoke tokens since the last logout.
    private(set) var revocationError: LoginError?
    private var hasRevoked: Bool = false
    private let api: any AuthAPI
    private let host: Host

    init(_ api: any AuthAPI, host: Host) {
        self.api = api
        self.host = host
    }

    /// Of the last logout, which may have more than one set of tokens to revoke.
    var revocation: Revocation {
        if revocationError != nil { return .failed }
        if awaited.contains(where: { $0.kind == .logout }) { return .pending }
        return hasRevoked ? .done : .none
    }

    /// Starts each logout's record afresh, and warns of a renewal that failed.
    var middleware: Middleware<LoginState, LoginAction> {
        .after { [self] action, old, new in
            switch action {
            case .logoutTapped where old.isLoggedIn:
                (hasRevoked, revocationError) = (false, nil)
            case .renewalFailed(let error) where new.isLoggedIn:
                host.warn("the renewal failed, and will be tried again: \(error.explanation)")
            default:
                break
            }
            return .none
        }
    }

    func login(email: String, password: Secret) async throws -> LoginResponse {
        try await track(.login) { try await api.login(email: email, password: password) }
    }

    func verify(code: Secret, challenge: Secret) async throws -> Tokens {
        try await track(.code) { try await api.verify(code: code, challenge: challenge) }
    }

    func profile(accessToken: Secret) async throws -> Profile {
        try await track(.profile) { try await api.profile(accessToken: accessToken) }
    }

    func refresh(refreshToken: Secret) async throws -> Tokens {
        try await track(.refresh) { try await api.refresh(refreshToken: refreshToken) }
    }

    func logout(_ tokens: Tokens) async throws {
        do {
            if try await track(.logout, { try await revoke(tokens) }) { hasRevoked = true }
        } catch {
            // With the fake, the end of a run cancels a request that is held. That is no failure.
            if Task.isCancelled, !CurrentEffect.hasTimedOut { throw error }
            let failure = Task.isCancelled ? .timeout : LoginError(error)
            revocationError = revocationError ?? failure
            host.warn("the revocation failed, so the tokens may still work: \(failure.explanation)")
            throw error
        }
    }

    /// Returns whether the server can revoke at all.
    private func revoke(_ tokens: Tokens) async throws -> Bool {
        if let server = api as? OAuthAPI { return try await server.revoke(tokens) }
        try await api.logout(tokens)
        return true
    }

    private func track<Value>(_ kind: RequestKind, _ send: () async throws -> Value) async rethrows
        -> Value
    {
        let request = Request(kind: kind, number: counts[kind, default: 0] + 1)
        counts[kind] = request.number
        awaited.insert(request)
        defer { awaited.remove(request) }
        return try await send()
    }
}
