import Console
import Login
import LoginTesting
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
