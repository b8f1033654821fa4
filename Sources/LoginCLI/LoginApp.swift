import Console
import Files
import Login
import LoginOAuth

/// The login flow as a console app: this file wires its services together.
package struct LoginApp: ConsoleApp {
    package static let name: String = "loginflow"
    package static let summary: String =
        "A login form that you can type, script, rewind and search."
    package static let historyName: String = "history"
    package static let initialState: LoginState = LoginState()
    package static let reducer: Reducer<LoginState, LoginAction> = Reducer(returning: loginReducer)
    package static let subcommands: [Subcommand] = [.explore]

    package let clock: EffectClock
    package let middleware: [Middleware<LoginState, LoginAction>]
    package let launchAction: LoginAction?
    /// `nil` with `--server`.
    let fake: FakeAuthAPI?
    let api: CountingAuthAPI
    let backend: String

    package init(settings: LoginSettings, host: Host) throws {
        let server = try settings.server()
        if let server {
            (clock, fake) = (.real(), nil)
            api = CountingAuthAPI(OAuthAPI(server))
        } else {
            let fake = FakeAuthAPI(clock: host.simulatedClock)
            (clock, self.fake) = (host.simulatedClock, fake)
            api = CountingAuthAPI(fake)
        }
        backend = server?.backendName ?? "fake"
        let storage = settings.sessionPath.map { [backend] in
            SessionFile(path: $0, backend: backend)
        }
        let persistence = storage.map {
            [persistenceMiddleware(storage: $0, onFailure: host.report)]
        }
        launchAction = try storage?.load().map(LoginAction.sessionRestored)
        middleware = loginMiddleware(api: api, clock: clock) + (persistence ?? [])
    }

    package var isAnswerOnItsWay: Bool { fake?.isAnswerOnItsWay ?? false }

    package static func interruption(in state: LoginState) -> LoginAction? {
        state.isSignedOut || state.isLoggedIn ? nil : .cancelTapped
    }

    package static func edit(for step: Step<LoginState, LoginAction>) -> Edit<LoginAction>? {
        switch step.action {
        case .emailChanged, .passwordChanged, .resetTapped:
            guard step.old.isSignedOut else { return nil }
            return Edit(
                undo: .formRestored(email: step.old.email, password: step.old.password),
                redo: .formRestored(email: step.new.email, password: step.new.password))
        default:
            return nil
        }
    }

    package static func masking(_ state: LoginState) -> LoginState {
        var state = state
        state.password = state.password.masked
        state.status = state.status.mapSecrets(\.masked)
        return state
    }

    package static func logLine(for action: LoginAction) -> String {
        action.name + action.payload.spelled
    }
}
