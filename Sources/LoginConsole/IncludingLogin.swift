import Login
import LoginTesting
import ReduxConsole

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
        guard search == nil else { return }
        search = { command in
            try await command.searchLaunchedApp(
                worldCommands: login.commandWords, worldFakes: RequestKind.allCases.map(\.rawValue),
                rules: AppWithLogin.rules(adding:), lines: Self.lines
            ) { app, run, plan in
                guard let api = run.fakeAuthAPI else {
                    throw ConsoleError("explore needs the fake")
                }
                return AppWithLogin(
                    app, api: api, options: LoginWorld.Options(plan), state: state, action: action,
                    embed: embed)
            }
        }
    }

    private static func lines(
        for step: Explorer<AppWithLogin<State, Action>>.Step,
        ownLines: (Explorer<StubbedApp<State, Action>>.Step) -> [String]
    ) -> [String] {
        switch step {
        case .move(let move):
            switch move.kind {
            case .own(let action): ownLines(.move(action))
            case .login(let move): move.lines
            }
        case .answer(let answer):
            switch answer.kind {
            case .own(let answer): ownLines(.answer(answer))
            case .login(let answer): answer.lines
            }
        case .wait:
            []
        }
    }
}

extension Run {
    /// The fake that the included login calls, for your own stubs to change its accounts. It is
    /// `nil` with `--server`.
    public var fakeAuthAPI: FakeAuthAPI? {
        services.lazy.compactMap { $0 as? FakeAuthAPI }.first
    }
}
