@_exported import Login
@_exported import LoginTesting
@_exported import ReduxConsole

/// The login's console. `loginflow` is this alone, and `includeLogin` makes it a part of another app.
@MainActor
package func loginApp(authorizer: Authorizer? = nil) -> ConsoleApp<LoginState, LoginAction> {
    let settings = LoginSettings()
    var app = ConsoleApp("loginflow", state: LoginState()) {
        try launch($0, settings: settings, authorizer: authorizer)
    }
    app.summary = "A login form that you can type, script, rewind and search."
    app.version = "1.2.0"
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
                world(clock, LoginWorld.Options(plan))
            })
    }
}

extension LoginWorld.Options {
    init(_ plan: SearchPlan<some Any>) {
        self.init()
        answersGivenUpRequests = plan.countsFaults
        restoresSessions = plan.countsFaults && !plan.hasGoals
        for kind in RequestKind.allCases where plan.hasGoals {
            countLimits[kind] = plan.countLimits[kind.rawValue]
        }
    }
}

extension Secret {
    /// A stand-in that prints the same and holds nothing.
    fileprivate var masked: Secret { Secret(description) }
}
