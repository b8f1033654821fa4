import Login

extension LoginWorld.Move: CustomStringConvertible {
    /// The secrets here are the fake's published ones.
    package var lines: [String] {
        switch kind {
        case .fillIn(let email, let password): ["email \(email)", "password \(password.reveal())"]
        case .code(let code): ["code \(code.reveal())"]
        case .login: ["login"]
        case .cancel: ["cancel"]
        case .logout: ["logout"]
        case .reset: ["reset"]
        case .profile: ["profile"]
        case .refresh: ["refresh"]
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
