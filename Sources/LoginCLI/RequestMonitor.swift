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

        func hash(into hasher: inout Hasher) {
            hasher.combine(number &* 8 &+ kind.index)
        }
    }

    private var counts: [Int] = RequestKind.allCases.map { _ in 0 }
    /// The requests that the app is waiting for.
    private(set) var awaited: Set<Request> = []
    /// The first failure to revoke tokens since the last logout.
    private(set) var revocationError: LoginError?
    private var hasRevoked: Bool = false
    private let api: any AuthAPI
    /// The same, if it is a real server.
    private let server: OAuthAPI?
    private let host: Host

    init(_ api: any AuthAPI, host: Host) {
        self.api = api
        server = api as? OAuthAPI
        self.host = host
    }

    /// Of the last logout, which may have more than one set of tokens to revoke.
    var revocation: Revocation {
        if revocationError != nil { return .failed }
        if awaited.contains(where: { $0.kind == .logout }) { return .pending }
        return hasRevoked ? .done : .none
    }

    func count(of kind: RequestKind) -> Int {
        counts[kind.index]
    }

    /// Starts each logout's record afresh, and warns of a renewal that failed.
    func note(_ action: LoginAction, in old: LoginState) {
        switch action {
        case .logoutTapped where old.isLoggedIn:
            (hasRevoked, revocationError) = (false, nil)
        case .renewalFailed(let error) where error != .sessionExpired:
            host.warn("the renewal failed, and will be tried again: \(error.explanation)")
        default:
            break
        }
    }

    func login(email: String, password: Secret) async throws -> LoginResponse {
        let request = begin(.login)
        defer { awaited.remove(request) }
        return try await api.login(email: email, password: password)
    }

    func verify(code: Secret, challenge: Secret) async throws -> Tokens {
        let request = begin(.code)
        defer { awaited.remove(request) }
        return try await api.verify(code: code, challenge: challenge)
    }

    func profile(accessToken: Secret) async throws -> Profile {
        let request = begin(.profile)
        defer { awaited.remove(request) }
        return try await api.profile(accessToken: accessToken)
    }

    func refresh(refreshToken: Secret) async throws -> Tokens {
        let request = begin(.refresh)
        defer { awaited.remove(request) }
        return try await api.refresh(refreshToken: refreshToken)
    }

    func logout(_ tokens: Tokens) async throws {
        let request = begin(.logout)
        defer { awaited.remove(request) }
        do {
            if let server {
                guard try await server.revoke(tokens) else { return }
            } else {
                try await api.logout(tokens)
            }
            hasRevoked = true
        } catch {
            // With the fake, the end of a run cancels a request that is held. That is no failure.
            if Task.isCancelled, !CurrentEffect.hasTimedOut { throw error }
            let failure = Task.isCancelled ? .timeout : LoginError(error)
            revocationError = revocationError ?? failure
            host.warn("the revocation failed, so the tokens may still work: \(failure.explanation)")
            throw error
        }
    }

    private func begin(_ kind: RequestKind) -> Request {
        counts[kind.index] += 1
        return awaited.insert(Request(kind: kind, number: count(of: kind))).memberAfterInsert
    }
}
