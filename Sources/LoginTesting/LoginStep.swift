import Login
import ReduxSupport

/// Something that a person does to the login, or an answer of its fake.
package enum LoginStep: Equatable, Sendable {
    case fillIn(email: String, password: Secret)
    /// One action, and the line that dispatches it.
    case tap(LoginAction, line: String)
    /// The app starts with a session of this age. It can only be the first step.
    case restore(age: Duration)
    /// The request with this place among those of its kind finishes. With no failure, it gets the
    /// fake's own answer.
    case answer(RequestKind, number: Int, failure: FakeAuthAPI.Failure?)
    /// A person approves, as the demo account, or denies the attempt with this place among those of
    /// the fake's methods.
    case approval(number: Int, isGranted: Bool)

    package static let login = tap(.loginTapped, line: "login")
    package static let cancel = tap(.cancelTapped, line: "cancel")
    package static let logout = tap(.logoutTapped, line: "logout")
    package static let reset = tap(.resetTapped, line: "reset")
    package static let profile = tap(.profile(.requested), line: "profile")
    package static let refresh = tap(.refreshTapped, line: "refresh")

    package static func code(_ code: Secret) -> LoginStep {
        tap(.codeSubmitted(code), line: "code \(code.reveal())")
    }

    package static func method(_ name: String) -> LoginStep {
        tap(.methodTapped(name), line: "login \(name)")
    }

    /// The step in a script. The secrets here are the fake's published ones.
    var lines: [String] {
        switch self {
        case .fillIn(let email, let password): ["email \(email)", "password \(password.reveal())"]
        case .tap(_, let line): [line]
        case .restore(let age):
            ["fake restore \(age.components.seconds / 3600)h # starts from a restored session"]
        case .approval(let number, let isGranted):
            [isGranted ? "fake approve \(FakeAccount.demo.email) \(number)" : "fake deny \(number)"]
        case .answer(let kind, let number, let failure):
            FakeEndpoint.lines(answering: kind.rawValue, number: number, failure: failure?.rawValue)
        }
    }
}

/// A move or an answer in an app that includes the login: one of the login's, or one of its own.
public struct LoginOrOwn<Own: Sendable>: Sendable, CustomStringConvertible {
    package enum Kind {
        case login(LoginStep)
        case own(Own)
    }

    package let kind: Kind

    package init(_ kind: Kind) {
        self.kind = kind
    }

    /// The login's lines of a script, or the app's own value as it prints.
    public var description: String {
        switch kind {
        case .login(let step): step.lines.joined(separator: "; ")
        case .own(let value): spelling(of: value)
        }
    }
}

extension LoginOrOwn.Kind: Equatable where Own: Equatable {}
extension LoginOrOwn: Equatable where Own: Equatable {}
