import Login

extension LoginWorld.Move.Kind {
    package static let login = tap(.loginTapped, line: "login")
    package static let cancel = tap(.cancelTapped, line: "cancel")
    package static let logout = tap(.logoutTapped, line: "logout")
    package static let reset = tap(.resetTapped, line: "reset")
    package static let profile = tap(.profile(.requested), line: "profile")
    package static let refresh = tap(.refreshTapped, line: "refresh")

    package static func code(_ code: Secret) -> Self {
        tap(.codeSubmitted(code), line: "code \(code.reveal())")
    }
}

extension LoginWorld.Move: CustomStringConvertible {
    /// The secrets here are the fake's published ones.
    package var lines: [String] {
        switch kind {
        case .fillIn(let email, let password): ["email \(email)", "password \(password.reveal())"]
        case .tap(_, let line): [line]
        case .restore(let age):
            ["fake restore \(age.components.seconds / 3600)h # starts from a restored session"]
        }
    }

    /// Its lines, with semicolons between.
    public var description: String { lines.joined(separator: "; ") }
}

extension LoginWorld.Answer: CustomStringConvertible {
    package var lines: [String] {
        (failure.map { ["fake fail \(kind.rawValue) \($0.rawValue)"] } ?? [])
            + ["fake release \(kind.rawValue) \(number)"]
    }

    /// Its lines, with semicolons between.
    public var description: String { lines.joined(separator: "; ") }
}
