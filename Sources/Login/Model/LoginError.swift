import Redux

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// Why a step of the flow failed. An ``AuthAPI`` throws these.
public indirect enum LoginError: LocalizedError, Hashable, Sendable {
    /// The e-mail is not an address. Nothing was sent.
    case invalidEmail
    /// The password is empty. Nothing was sent.
    case emptyPassword
    /// The server refused the e-mail and password.
    case invalidCredentials
    /// The server refused the one-time code.
    case invalidCode
    /// The challenge is too old, or has had too many wrong codes.
    case codeExpired
    /// The server refused a token.
    case sessionExpired
    /// The server wants a pause. If it names no length, the flow waits 30 seconds.
    case throttled(retryAfter: Duration?)
    /// The server could not be reached.
    case network
    /// The server did not answer in time.
    case timeout
    /// The server failed.
    case server
    /// The server's answer could not be used.
    case malformed
    /// A failure that carries its own message: the server's reason, from ``refused(_:)``, or what to
    /// check if the app and the server are not set up for each other.
    case misconfigured(String)

    /// A refusal in the server's own words, such as "Your account is locked". The text becomes
    /// ``LoginState/errorMessage``, and the error is ``misconfigured(_:)``.
    public static func refused(_ message: String) -> LoginError {
        .misconfigured(message)
    }

    /// A sentence for people.
    public var message: String {
        switch self {
        case .invalidEmail: "Enter a valid e-mail address"
        case .emptyPassword: "Enter your password"
        case .invalidCredentials: "Invalid credentials"
        case .invalidCode: "That code is not right"
        case .codeExpired: "The code has expired; sign in again"
        case .sessionExpired: "Your session has expired; sign in again"
        case .throttled: "Too many attempts; wait before you try again"
        case .network: "The server could not be reached"
        case .timeout: "The server did not answer in time"
        case .server: "The server had a problem; try again later"
        case .malformed: "The server's answer could not be understood"
        case .misconfigured(let advice): advice
        }
    }

    /// The ``message``, for `localizedDescription`.
    public var errorDescription: String? { message }

    var throttleDelay: Duration? {
        if case .throttled(let retryAfter) = self { retryAfter ?? .seconds(30) } else { nil }
    }

    /// How long to wait before a request that has failed with this error is tried again.
    func delay(afterFailures failures: Int) -> Duration {
        max(.backoff(afterFailures: failures), throttleDelay ?? .zero)
    }

    /// Classifies whatever a request threw.
    package init(_ error: any Error) {
        self =
            switch error {
            case let error as LoginError: error
            case EffectError.timedOut: .timeout
            case is DecodingError: .malformed
            default: .network
            }
    }
}

extension LoginError {
    /// One of each case.
    package static let all: [LoginError] = [
        .invalidEmail, .emptyPassword, .invalidCredentials, .network, .timeout, .server, .malformed,
        .throttled(retryAfter: nil), .invalidCode, .codeExpired, .sessionExpired,
        .misconfigured(""),
    ]

    /// The case as scripts, recordings and API descriptions spell it.
    package var name: String {
        switch self {
        case .invalidEmail: "invalidEmail"
        case .emptyPassword: "emptyPassword"
        case .invalidCredentials: "invalidCredentials"
        case .network: "network"
        case .timeout: "timeout"
        case .server: "server"
        case .malformed: "malformed"
        case .throttled: "throttled"
        case .invalidCode: "invalidCode"
        case .codeExpired: "codeExpired"
        case .sessionExpired: "sessionExpired"
        case .misconfigured: "misconfigured"
        }
    }
}
