import Console
import Login
import LoginOAuth

/// The `loginflow` program. Called from this module, the console is specialised with the app's code
/// in view.
@MainActor
package func runLoginFlow() {
    LoginApp.main()
}

/// The login flow as a console app: this file wires its services together.
package struct LoginApp: ConsoleApp {
    package static let name: String = "loginflow"
    package static let summary: String =
        "A login form that you can type, script, rewind and search."
    package static let historyName: String = "history"
    package static let initialState: LoginState = LoginState()
    package static let reducer: Reducer<LoginState, LoginAction> = Reducer(returning: loginReducer)
    package static let subcommands: [Subcommand] = [.explore]
    /// Not a renewal: if its answer were lost, the saved refresh token would be dead.
    package static let dispensableEffects: [EffectID] = [.signIn, .profile]

    package let clock: EffectClock
    package let middleware: [Middleware<LoginState, LoginAction>]
    package let launchAction: LoginAction?
    /// `nil` with `--server`.
    let fake: FakeAuthAPI?
    let monitor: RequestMonitor
    let commentHint: CommentHint
    let backend: String

    package init(settings: LoginSettings, host: Host) throws {
        let server = try settings.server(host: host)
        if let server {
            (clock, fake) = (.real(), nil)
            monitor = RequestMonitor(OAuthAPI(server), host: host)
        } else {
            let fake = FakeAuthAPI(clock: host.simulatedClock)
            (clock, self.fake) = (host.simulatedClock, fake)
            monitor = RequestMonitor(fake, host: host)
        }
        backend = server?.backendName ?? "fake"
        commentHint = CommentHint(host: host)
        let session = try settings.sessionPath.map { [backend, monitor, clock] path in
            try SharedSession(
                file: SessionFile(path: path, backend: backend), api: monitor, clock: clock,
                host: host)
        }
        launchAction = session?.known.map(LoginAction.sessionRestored)
        let api: any AuthAPI = session ?? monitor
        let remarks = Middleware<LoginState, LoginAction>.after {
            [monitor, commentHint] action, old, _ in
            monitor.note(action, in: old)
            commentHint.note(action, in: old)
            return .none
        }
        middleware =
            loginMiddleware(api: api, clock: clock) + [remarks]
            + (session.map { [$0.middleware] } ?? [])
    }

    package var isAnswerOnItsWay: Bool { fake?.isAnswerOnItsWay ?? false }

    package static func interruption(in state: LoginState) -> LoginAction? {
        state.isSignedOut || state.isLoggedIn ? nil : .cancelTapped
    }

    package static func nextStep(in state: LoginState) -> String? {
        state.status.name == .needsCode ? "to send the second factor, type `code` before it" : nil
    }

    package static func size(of state: LoginState) -> Int {
        let form = state.email.utf8.count + state.password.byteCount
        guard case .loaded(let profile) = state.profile else { return form }
        return form + (profile.name?.utf8.count ?? 0) + (profile.email?.utf8.count ?? 0)
    }

    package static func isEdit(_ action: LoginAction, in state: LoginState) -> Bool {
        switch action {
        case .emailChanged, .passwordChanged, .resetTapped: state.isSignedOut
        default: false
        }
    }

    package static func restoration(of state: LoginState) -> LoginAction? {
        .formRestored(email: state.email, password: state.password)
    }

    package static func maskSecrets(in state: inout LoginState) {
        if !state.password.isEmpty { state.password = state.password.masked }
        if !state.isSignedOut { state.status = state.status.mapSecrets(\.masked) }
    }

    package static func logLine(for action: LoginAction) -> String {
        action.name + action.payload.spelled
    }
}
