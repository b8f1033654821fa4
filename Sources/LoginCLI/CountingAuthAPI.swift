import Login

/// Counts the requests that the app sends to any backend, for `expect requests.KIND`.
@MainActor
final class CountingAuthAPI: AuthAPI {
    private(set) var counts: [RequestKind: Int] = [:]
    private let api: any AuthAPI

    init(_ api: any AuthAPI) {
        self.api = api
    }

    func login(email: String, password: Secret) async throws -> LoginResponse {
        try await counting(.login).login(email: email, password: password)
    }

    func verify(code: Secret, challenge: Secret) async throws -> Tokens {
        try await counting(.code).verify(code: code, challenge: challenge)
    }

    func profile(accessToken: Secret) async throws -> Profile {
        try await counting(.profile).profile(accessToken: accessToken)
    }

    func refresh(refreshToken: Secret) async throws -> Tokens {
        try await counting(.refresh).refresh(refreshToken: refreshToken)
    }

    func logout(_ tokens: Tokens) async throws {
        try await counting(.logout).logout(tokens)
    }

    private func counting(_ kind: RequestKind) -> any AuthAPI {
        counts[kind, default: 0] += 1
        return api
    }
}
