import Login
import LoginTesting
import ReduxConsole

@MainActor
package func loginApp() -> ConsoleApp<LoginState, LoginAction> {
    let settings = LoginSettings()
    var app = ConsoleApp("loginflow", state: LoginState()) { try launch($0, settings: settings) }
    app.summary = "A login form that you can type, script, rewind and search."
    app.version = "1.1.0"
    app.actions = loginActions
    app.fields = loginFields
    app.options = settings.options
    app.checkOptions = settings.validate
    app.prompt = LoginView.prompt
    app.view = LoginView.view
    app.announcement = LoginView.announcement
    app.interruption = .cancelTapped
    app.hint = {
        $0.status.name == .needsCode ? "to send the second factor, type `code` before it" : nil
    }
    app.redact = { state in
        if !state.password.isEmpty { state.password = state.password.masked }
        if !state.isSignedOut { state.status = state.status.mapSecrets(\.masked) }
    }
    app.useWorld(LoginWorld.init(clock:options:))
    return app
}

extension ConsoleApp<LoginState, LoginAction> {
    /// The login's rules ask about the server too, so it has a world of its own.
    package mutating func useWorld(
        _ world: @escaping @MainActor (EffectClock, LoginWorld.Options) -> LoginWorld
    ) {
        useWorld(
            rules: LoginWorld.rules,
            lines: { step in
                switch step {
                case .move(let move): move.lines
                case .answer(let answer): answer.lines
                case .wait: []
                }
            },
            requestCount: { world, name in
                RequestKind(rawValue: name).map { world.api.endpoint($0).requestCount } ?? 0
            },
            makeWorld: { clock, plan in
                var options = LoginWorld.Options()
                options.answersGivenUpRequests = plan.countsFaults
                options.restoresSessions = plan.countsFaults && !plan.hasGoals
                for kind in RequestKind.allCases where plan.hasGoals {
                    options.countLimits[kind] = plan.countLimits[kind.rawValue]
                }
                return world(clock, options)
            })
    }
}

extension Secret {
    /// A stand-in that prints the same and holds nothing.
    fileprivate var masked: Secret { Secret(description) }
}
