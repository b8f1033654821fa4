@_exported import Login
@_exported import LoginTesting
@_exported import ReduxConsole

/// The login's console. `loginflow` is this alone, and `includeLogin` makes it a part of another app.
@MainActor
package func loginApp(authorizer: Authorizer? = nil) -> ConsoleApp<LoginState, LoginAction> {
    let settings = LoginSettings()
    var app = ConsoleApp("loginflow", state: LoginState()) {
        run in
        let backend = try LoginBackend(for: run, settings: settings)
        run.backend = backend
        return try backend.feature(authorizer: authorizer)
    }
    app.summary = "A login form that you can type, script, rewind and search."
    app.version = "3.0.0"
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
    app.runsOnlyLibraryCode = true
    app.exploreLogin(
        of: app.commandWords, state: \.self, action: { $0 }, embed: { $0 })
    return app
}

extension ConsoleApp {
    /// Includes the login, with all that `loginflow` has: its commands, fields and options, its fake
    /// or its server, and its moves and rules in `explore`.
    ///
    /// The login's feature runs before the one that the launch closure returns, so that closure
    /// adds only what is the app's own.
    ///
    /// - Parameters:
    ///   - state: Where this app keeps the login's state, as `scoped` takes it.
    ///   - action: What an action of this app means to the login, or `nil` if nothing.
    ///   - embed: This app's action for one of the login's.
    ///   - authorizer: Lends the login's token to this app's own requests.
    public mutating func includeLogin(
        state: any WritableKeyPath<State, LoginState> & Sendable,
        action: @escaping @Sendable (Action) -> LoginAction?,
        embed: @escaping @Sendable (LoginAction) -> Action,
        authorizer: Authorizer? = nil
    ) {
        let login = loginApp(authorizer: authorizer)
        include(login, state: state, action: action, embed: embed)
        exploreLogin(
            of: login.commandWords, state: state, action: action, embed: embed)
    }

    /// Has `explore` make the login's moves in place of `commands`, and check the login's rules.
    fileprivate mutating func exploreLogin(
        of commands: [String],
        state: WritableKeyPath<State, LoginState>,
        action: @escaping (Action) -> LoginAction?,
        embed: @escaping (LoginAction) -> Action
    ) {
        search = { [runsOnlyLibraryCode] command in
            var options = SearchOptions()
            options.answersGivenUpRequests = command.countsFaults
            options.restoresSessions = command.countsFaults && !command.hasGoals
            options.fillsInBeforeMethods = !command.countsFaults && !command.hasGoals
            options.callsOnlyFakes = true
            options.runsOnlyLibraryCode = runsOnlyLibraryCode
            // Each wrong secret is a fault, unless an app's own code sends it again.
            options.mayBeThrottled =
                !runsOnlyLibraryCode || command.faults ?? .max >= FakeServer.strikeLimit
            return try await command.search(leaving: commands) { app, run in
                guard let backend = run.backend as? LoginBackend, let api = backend.fake else {
                    throw ConsoleError("explore needs the fake")
                }
                options.methods = backend.methods.keys.sorted()
                options.libraryEffects = options.methods.filter {
                    !backend.addedMethods.contains($0)
                }.map(EffectID.method)
                return AppWithLogin(
                    app, api: api, options: options, state: state, action: action, embed: embed)
            }
        }
    }
}

extension Run {
    /// The fake that the included login calls, for your own stubs to change its accounts. It is
    /// `nil` with `--server`.
    public var fakeAuthAPI: FakeAuthAPI? { (backend as? LoginBackend)?.fake }
}

extension Secret {
    /// A stand-in that prints the same and holds nothing.
    fileprivate var masked: Secret { Secret(description) }
}
