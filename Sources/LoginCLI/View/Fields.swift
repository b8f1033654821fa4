import Console
import Login

extension LoginApp {
    package static let fields: [Field<LoginState>] = [
        .text("email", as: email) { $0.email },
        .secret("password") { $0.password },
        .choice("status") { $0.status.name },
        .flag("isLoading") { $0.isLoading }.quiet(),
        .flag("isLoggedIn") { $0.isLoggedIn }.quiet(),
        .choice("error", of: errorNames) { $0.error?.name ?? "none" },
        .text("errorMessage") { $0.errorMessage ?? "" }.quiet(),
        .choice("profile", of: ["idle", "loading", "loaded", "failed"]) { state in
            switch state.profile {
            case .idle: "idle"
            case .loading: "loading"
            case .loaded: "loaded"
            case .failed: "failed"
            }
        },
        .text("profile.name") { $0.profile.value?.name ?? "" }.quiet(),
        .text("profile.email") { $0.profile.value?.email ?? "" }.quiet(),
        .text("profile.age") { $0.profile.value?.age.map(String.init) ?? "" }.quiet(),
        .choice("renewal") { RenewalStatus($0) }.quiet(),
        .choice("renewal.error", of: errorNames) { $0.renewalError?.name ?? "none" }.quiet(),
    ]

    private static let errorNames: [String] = ["none"] + LoginError.all.map(\.name)

    package static var probes: [Field<LoginApp>] {
        RequestKind.allCases.map { kind in .requests(kind) { $0.monitor.count(of: kind) } }
            + [.choice("revocation") { $0.monitor.revocation }]
    }
}

private enum RenewalStatus: String, CaseIterable {
    case none, scheduled, inFlight, failed

    init(_ state: LoginState) {
        guard case .signedIn(let session) = state.status else {
            self = .none
            return
        }
        self =
            switch session.renewal {
            case .scheduled: session.canRenew && session.tokens.lifetime != nil ? .scheduled : .none
            case .inFlight: .inFlight
            case .backingOff: .failed
            }
    }
}

extension LoginState {
    var renewalError: LoginError? {
        guard case .signedIn(let session) = status, case .backingOff(_, let error) = session.renewal
        else { return nil }
        return error
    }
}

extension Field {
    static func requests(_ kind: RequestKind, count: @escaping (Subject) -> Int?)
        -> Field
    {
        .number("requests.\(kind.rawValue)") { count($0) }
    }
}

extension LoginError {
    /// One of each case.
    static let all: [LoginError] = [
        .invalidEmail, .emptyPassword, .invalidCredentials, .network, .timeout, .server, .malformed,
        .throttled(retryAfter: nil), .invalidCode, .codeExpired, .sessionExpired,
        .misconfigured(""),
    ]

    /// For a message: `server (The server had a problem; try again later)`.
    var explanation: String { "\(name) (\(message))" }

    /// As scripts and recordings spell it.
    var name: String {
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
