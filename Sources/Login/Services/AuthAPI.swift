import Redux

/// A login server.
///
/// ```swift
/// struct MyAPI: AuthAPI {
///     func login(email: String, password: Secret) async throws -> LoginResponse {
///         // Send `password.reveal()` to your server here.
///         guard password == "open sesame" else { throw LoginError.invalidCredentials }
///         return .signedIn(Tokens(access: "token", user: User(id: "42")))
///     }
///
///     func profile(accessToken: Secret) async throws -> Profile { Profile(name: "Me") }
///     func verify(code: Secret, challenge: Secret) async throws -> Tokens { throw LoginError.invalidCode }
///     func refresh(refreshToken: Secret) async throws -> Tokens { throw LoginError.sessionExpired }
///     func logout(_ tokens: Tokens) async throws {}
/// }
/// ```
///
/// Throw a ``LoginError``, and ``LoginError/refused(_:)`` to show the server's own words. A
/// `DecodingError` counts as ``LoginError/malformed``, and any other error as
/// ``LoginError/network``. The flow times each request out, and cancels the task of one that it
/// gives up.
public protocol AuthAPI: Sendable {
    /// Checks a password. A refusal is ``LoginError/invalidCredentials``.
    func login(email: String, password: Secret) async throws -> LoginResponse

    /// Checks a one-time code. A refusal is ``LoginError/invalidCode`` or
    /// ``LoginError/codeExpired``.
    func verify(code: Secret, challenge: Secret) async throws -> Tokens

    /// Loads the token's user. A refusal is ``LoginError/sessionExpired``.
    func profile(accessToken: Secret) async throws -> Profile

    /// Issues new tokens; if they have no refresh token, the flow keeps the old one. A refusal is
    /// ``LoginError/sessionExpired``.
    func refresh(refreshToken: Secret) async throws -> Tokens

    /// Revokes tokens.
    func logout(_ tokens: Tokens) async throws
}

/// A server's answer to the right password.
public enum LoginResponse: Hashable, Sendable {
    /// The user is signed in.
    case signedIn(Tokens)
    /// The account has a second factor. The challenge goes back with the code.
    case needsCode(challenge: Secret)
}

/// The requests of an ``AuthAPI``.
public enum RequestKind: String, CaseIterable, Sendable {
    /// ``AuthAPI/login(email:password:)``
    case login
    /// ``AuthAPI/verify(code:challenge:)``
    case code
    /// ``AuthAPI/profile(accessToken:)``
    case profile
    /// ``AuthAPI/refresh(refreshToken:)``
    case refresh
    /// ``AuthAPI/logout(_:)``
    case logout
}
