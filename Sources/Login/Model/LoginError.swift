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
    /// The challenge, or the code of a browser or a device, is too old or has had too many tries.
    case codeExpired
    /// The server refused a token.
    case sessionExpired
    /// The server wants a pause. If it names no length, the flow waits 30 seconds, and it never waits
    /// more than an hour.
    case throttled(retryAfter: Duration?)
    /// The server could not be reached.
    case network
    /// The server did not answer in time.
    case timeout
    /// The server failed.
    case server
    /// The server's answer could not be used.
    case malformed
    /// A refusal in words that a customer may be shown, such as "Your account is locked".
    case refused(String)
    /// The app and the server are not set up for each other. The text tells a developer what to check.
    case misconfigured(String)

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
        case .refused(let text), .misconfigured(let text): text
        }
    }

    /// The ``message``, for `localizedDescription`.
    public var errorDescription: String? { message }

    var throttleDelay: Duration? {
        guard case .throttled(let retryAfter) = self else { return nil }
        return min(retryAfter ?? .seconds(30), Self.longestPause)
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
    /// The refusal of a sign-in that the user or the server has denied without words of its own.
    public static let denied = refused("The sign-in was denied")

    /// A server that means more will say so again, and one that has made a mistake locks nobody out for long.
    package static let longestPause: Duration = .seconds(3600)

    /// One of each case.
    package static let all: [LoginError] = [
        .invalidEmail, .emptyPassword, .invalidCredentials, .network, .timeout, .server, .malformed,
        .throttled(retryAfter: nil), .invalidCode, .codeExpired, .sessionExpired,
        .refused(""), .misconfigured(""),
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
        case .refused: "refused"
        case .misconfigured: "misconfigured"
        }
    }
}
