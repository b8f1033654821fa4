import Console
import Login
import LoginExploration
import ReduxTesting

/// The lines that take `loginflow` along a path that the explorer found.
func script(for path: [Explorer<LoginWorld>.Step]) -> [String] {
    // With everything held, only the script decides what is answered and when time passes.
    let holds = path.isEmpty ? [] : RequestKind.allCases.map { "fake hold \($0.rawValue)" }
    return holds
        + path.flatMap { step in
            switch step {
            case .move(let move): move.lines
            case .answer(let answer): answer.lines
            case .wait(let duration): ["wait \(duration.script)"]
            }
        }
}

extension LoginWorld.Move {
    /// The secrets here are the fake's published ones.
    fileprivate var lines: [String] {
        switch self {
        case .fillIn(let email, let password): ["email \(email)", "password \(password.reveal())"]
        case .code(let code): ["code \(code.reveal())"]
        case .login: ["login"]
        case .cancel: ["cancel"]
        case .logout: ["logout"]
        case .reset: ["reset"]
        case .profile: ["profile"]
        case .refresh: ["refresh"]
        }
    }
}

extension LoginWorld.Answer {
    fileprivate var lines: [String] {
        (failure.map { ["fake fail \(kind.rawValue) \($0.rawValue)"] } ?? [])
            + ["fake release \(kind.rawValue) \(number)"]
    }
}
