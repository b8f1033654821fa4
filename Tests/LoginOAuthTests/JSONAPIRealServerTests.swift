import Foundation
import Login
import LoginOAuth
import TestSupport
import Testing

@testable import LoginConsole

private let environment: [String: String] = ProcessInfo.processInfo.environment

/// The API of a server that `Scripts/test-oauth` has started, by the description that ships.
private func realAPI(_ name: String) throws -> JSONAPI {
    try JSONAPI(
        server: #require(environment["\(name.uppercased())_SERVER"].flatMap(ServerURL.init)),
        description: Data(Project.read("Scripts/examples/\(name).json").utf8))
}

extension Store<LoginState, LoginAction> {
    /// The clock is virtual, so that a slow server cannot make a request time out.
    fileprivate convenience init(api: JSONAPI, email: String, password: Secret = "correct horse") {
        self.init(
            initialState: LoginState(email: email, password: password),
            feature: loginFeature(api: api), clock: .virtual())
    }

    fileprivate func settle(after action: LoginAction) async {
        dispatch(action)
        await clock.settle()
    }
}

@MainActor
@Suite(.enabled(if: environment["SIMPLEJWT_SERVER"] != nil, "Scripts/test-oauth runs these"))
struct SimpleJWTRealServerTests {
    @Test func `a renewal rotates the refresh token, and a logout ends it`() async throws {
        let api = try realAPI("simplejwt")
        let store = Store(api: api, email: "demo@example.com")
        await store.settle(after: .loginTapped)
        #expect(
            store.state.profile == .loaded(Profile(name: "Demo User", email: "demo@example.com")))
        let first = try #require(store.state.session?.tokens)
        // The token lasts five minutes, less the time until the server dates its response.
        #expect(try (.seconds(240) ... .seconds(300)).contains(#require(first.lifetime)))

        await store.settle(after: .refreshTapped)
        let second = try #require(store.state.session?.tokens)
        #expect(second.refresh != first.refresh)
        await store.settle(after: .logoutTapped)
        for tokens in [first, second] {
            await #expect(throws: LoginError.sessionExpired) {
                try await api.refresh(refreshToken: #require(tokens.refresh))
            }
        }
        #expect(try await api.revoke(second))
    }

    @Test func `a wrong password, a dead token and a user name`() async throws {
        let api = try realAPI("simplejwt")
        await #expect(throws: LoginError.invalidCredentials) {
            try await api.login(email: "demo", password: "wrong")
        }
        await #expect(throws: LoginError.sessionExpired) {
            try await api.profile(accessToken: "dead")
        }
        guard
            case .signedIn(let tokens) = try await api.login(
                email: "demo", password: "correct horse")
        else {
            Issue.record("A code was asked for")
            return
        }
        #expect(try await api.profile(accessToken: tokens.access).name == "Named User")
    }
}

@MainActor
@Suite(.enabled(if: environment["DJANGO_SERVER"] != nil, "Scripts/test-oauth runs these"))
struct DjangoRealServerTests {
    @Test func `a session cookie is dead after logout`() async throws {
        let api = try realAPI("django")
        let store = Store(api: api, email: "demo@example.com")
        await store.settle(after: .loginTapped)
        #expect(
            store.state.profile == .loaded(Profile(name: "Demo User", email: "demo@example.com")))
        let tokens = try #require(store.state.session?.tokens)
        await store.settle(after: .logoutTapped)
        await #expect(throws: LoginError.sessionExpired) {
            try await api.profile(accessToken: tokens.access)
        }
    }

    @Test func `the server refuses a form without its CSRF token`() async throws {
        let description = try Project.read("Scripts/examples/django.json").replacing(
            "csrfmiddlewaretoken", with: "other")
        let api = try JSONAPI(
            server: #require(environment["DJANGO_SERVER"].flatMap(ServerURL.init)),
            description: Data(description.utf8))
        let error = await #expect(throws: LoginError.self) {
            try await api.login(email: "demo@example.com", password: "correct horse")
        }
        #expect(error?.message.hasPrefix("The CSRF check failed") == true)
    }
}

@MainActor
@Suite(.enabled(if: environment["ALLAUTH_SERVER"] != nil, "Scripts/test-oauth runs these"))
struct AllauthRealServerTests {
    @Test func `a session token is dead after logout`() async throws {
        let api = try realAPI("allauth")
        let store = Store(api: api, email: "demo@example.com")
        await store.settle(after: .loginTapped)
        #expect(store.state.profile == .loaded(Profile(name: "demo", email: "demo@example.com")))
        let tokens = try #require(store.state.session?.tokens)
        await store.settle(after: .logoutTapped)
        await #expect(throws: LoginError.sessionExpired) {
            try await api.profile(accessToken: tokens.access)
        }
    }

    @Test func `a TOTP code signs in, and works once`() async throws {
        let store = try Store(api: realAPI("allauth"), email: "totp2@example.com")
        let code = try TOTP("GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ").code(
            at: .seconds(Date.now.timeIntervalSince1970))
        await store.settle(after: .loginTapped)
        await store.settle(after: .codeSubmitted("wrong"))
        #expect(store.state.error == .invalidCode)
        await store.settle(after: .codeSubmitted(code))
        #expect(store.state.profile == .loaded(Profile(name: "totp2", email: "totp2@example.com")))

        let again = try Store(api: realAPI("allauth"), email: "totp2@example.com")
        await again.settle(after: .loginTapped)
        await again.settle(after: .codeSubmitted(code))
        #expect(again.state.error == .invalidCode)
    }

    @Test func `a dead challenge has expired`() async {
        await #expect(throws: LoginError.codeExpired) {
            try await realAPI("allauth").verify(code: "000000", challenge: "dead")
        }
    }

    @Test func `five wrong passwords lock the right one out`() async throws {
        let api = try realAPI("allauth")
        for _ in 1...5 {
            await #expect(throws: LoginError.invalidCredentials) {
                try await api.login(email: "lockout2@example.com", password: "wrong")
            }
        }
        await #expect(throws: LoginError.throttled(retryAfter: nil)) {
            try await api.login(email: "lockout2@example.com", password: "correct horse")
        }
    }
}
