import Console
import Login

extension LoginAction: RecordableAction {
    package var name: String {
        switch self {
        case .emailChanged: "emailChanged"
        case .passwordChanged: "passwordChanged"
        case .resetTapped: "resetTapped"
        case .formRestored: "formRestored"
        case .loginTapped: "loginTapped"
        case .loginSucceeded: "loginSucceeded"
        case .loginFailed: "loginFailed"
        case .throttleEnded: "throttleEnded"
        case .codeRequested: "codeRequested"
        case .codeSubmitted: "codeSubmitted"
        case .codeFailed: "codeFailed"
        case .cancelTapped: "cancelTapped"
        case .logoutTapped: "logoutTapped"
        case .refreshTapped: "refreshTapped"
        case .renewalDue: "renewalDue"
        case .renewalSucceeded: "renewalSucceeded"
        case .renewalFailed: "renewalFailed"
        case .sessionRestored: "sessionRestored"
        case .profile(.requested): "profileRequested"
        case .profile(.renewalNeeded): "profileNeedsRenewal"
        case .profile(.loaded): "profileLoaded"
        case .profile(.failed): "profileFailed"
        }
    }

    package var payload: Payload {
        switch self {
        case .emailChanged(let email): ["email": email]
        case .passwordChanged(let password): ["password": password]
        case .formRestored(let email, let password): ["email": email, "password": password]
        case .codeRequested(let challenge): ["challenge": challenge]
        case .codeSubmitted(let code): ["code": code]
        case .loginSucceeded(let session), .renewalSucceeded(let session): session.payload
        case .sessionRestored(let saved): ["email": saved.email] + (saved.session?.payload ?? [:])
        case .profile(.loaded(let profile)):
            ["name": profile.name, "email": profile.email, "age": profile.age]
        case .loginFailed(let error), .codeFailed(let error), .renewalFailed(let error),
            .profile(.failed(let error)):
            error.payload
        case .resetTapped, .loginTapped, .throttleEnded, .cancelTapped, .logoutTapped,
            .refreshTapped,
            .renewalDue, .profile(.requested), .profile(.renewalNeeded):
            [:]
        }
    }

    package init?(name: String, payload: Payload) throws(Failure) {
        switch name {
        case "emailChanged": self = try .emailChanged(payload.text("email"))
        case "passwordChanged": self = try .passwordChanged(payload.secret("password"))
        case "resetTapped": self = .resetTapped
        case "formRestored":
            self = try .formRestored(
                email: payload.text("email"), password: payload.secret("password"))
        case "loginTapped": self = .loginTapped
        case "loginSucceeded": self = try .loginSucceeded(Session(payload))
        case "loginFailed": self = try .loginFailed(LoginError(payload: payload))
        case "throttleEnded": self = .throttleEnded
        case "codeRequested": self = try .codeRequested(challenge: payload.secret("challenge"))
        case "codeSubmitted": self = try .codeSubmitted(payload.secret("code"))
        case "codeFailed": self = try .codeFailed(LoginError(payload: payload))
        case "cancelTapped": self = .cancelTapped
        case "logoutTapped": self = .logoutTapped
        case "refreshTapped": self = .refreshTapped
        case "renewalDue": self = .renewalDue
        case "renewalSucceeded": self = try .renewalSucceeded(Session(payload))
        case "renewalFailed": self = try .renewalFailed(LoginError(payload: payload))
        case "sessionRestored":
            let session = payload["accessToken"] == nil ? nil : try Session(payload)
            self = try .sessionRestored(SavedLogin(email: payload.text("email"), session: session))
        case "profileRequested": self = .profile(.requested)
        case "profileNeedsRenewal": self = .profile(.renewalNeeded)
        case "profileLoaded":
            let age = try payload.optionalValue("age") { Int($0) }
            self = .profile(
                .loaded(Profile(name: payload["name"], email: payload["email"], age: age)))
        case "profileFailed": self = try .profile(.failed(LoginError(payload: payload)))
        default: return nil
        }
    }
}

/// The time of issue is left out: no reducer reads it, and it would make each run's bytes differ.
extension Session {
    fileprivate var payload: Payload {
        [
            "accessToken": tokens.access, "refreshToken": tokens.refresh,
            "lifetimeMs": tokens.lifetime?.wholeMilliseconds,
        ]
    }

    fileprivate init(_ payload: Payload) throws(Failure) {
        let refresh = payload["refreshToken"].map { Secret($0) }
        try self.init(
            tokens: Tokens(
                access: payload.secret("accessToken"), refresh: refresh,
                lifetime: payload.duration("lifetimeMs")))
    }
}

extension LoginError {
    fileprivate var payload: Payload {
        switch self {
        case .throttled(let delay): ["error": name, "retryAfterMs": delay?.wholeMilliseconds]
        case .misconfigured(let advice): ["error": name, "advice": advice]
        default: ["error": name]
        }
    }

    fileprivate init(payload: Payload) throws(Failure) {
        switch try payload.value("error", { name in Self.all.first { $0.name == name } }) {
        case .throttled: self = try .throttled(retryAfter: payload.duration("retryAfterMs"))
        case .misconfigured: self = try .misconfigured(payload.text("advice"))
        case let error: self = error
        }
    }
}

extension Payload {
    fileprivate func duration(_ name: String) throws(Failure) -> Duration? {
        try optionalValue(name) { Int(digits: $0).map(Duration.milliseconds) }
    }
}
