import Login

extension Session {
    static let sample = Session(
        tokens: Tokens(access: "a1", refresh: "r1", lifetime: .seconds(1000)), issuedAt: .zero)
    static let renewed = Session(
        tokens: Tokens(access: "a2", refresh: "r2", lifetime: .seconds(1000)), issuedAt: .zero)
}

extension LoginState {
    static let filledIn = LoginState(email: "a@b", password: "pw")
    static let demo = LoginState(email: "demo@example.com", password: "correct horse")

    func with(_ change: (inout LoginState) -> Void) -> LoginState {
        var state = self
        change(&state)
        return state
    }

    func after(_ actions: LoginAction...) -> LoginState {
        actions.reduce(self, loginReducer)
    }

    mutating func changeSession(_ change: (inout Session) -> Void) {
        guard var session else { return }
        change(&session)
        status = .signedIn(session)
    }
}
