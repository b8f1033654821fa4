extension LoginError {
    /// One of each case.
    package static let all: [LoginError] = [
        .invalidEmail, .emptyPassword, .invalidCredentials, .network, .timeout, .server, .malformed,
        .throttled(retryAfter: nil), .invalidCode, .codeExpired, .sessionExpired,
        .misconfigured(""),
    ]

    /// As scripts, recordings and API descriptions spell it.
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
