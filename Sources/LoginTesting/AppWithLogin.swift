import Login
import ReduxSupport
import ReduxTesting

extension StubbedApp {
    /// This app with the login's fake, moves and rules added to its own stubs, moves and rules.
    ///
    /// - Parameters:
    ///   - api: The fake that the store's `loginFeature` calls.
    ///   - state: Where the app keeps the login's state, as `scoped` takes it.
    ///   - action: What an action of the app means to the login, or `nil` if nothing.
    ///   - embed: The app's action for one of the login's.
    /// - Returns: An app for `Explorer.init(timeLimit:makeApp:)`.
    public func includingLogin(
        api: FakeAuthAPI,
        state: WritableKeyPath<State, LoginState>,
        action: @escaping (Action) -> LoginAction?,
        embed: @escaping (LoginAction) -> Action
    ) -> AppWithLogin<State, Action> {
        AppWithLogin(
            self, api: api, options: SearchOptions(), state: state, action: action,
            embed: embed)
    }
}

/// An app whose state holds a login, for the explorer. Make one with `StubbedApp.includingLogin`.
@MainActor
public final class AppWithLogin<State, Action: Sendable>: Explorable {
    /// One of the login's moves, or one of the app's own.
    public typealias Move = LoginOrOwn<Action>
    /// An answer from the login's fake, or from one of the app's own stubs.
    public typealias Answer = LoginOrOwn<StubbedApp<State, Action>.Answer>

    private let app: StubbedApp<State, Action>
    let driver: LoginDriver
    private let loginState: WritableKeyPath<State, LoginState>
    private let loginAction: (Action) -> LoginAction?
    /// A search asks for the moves at every step, and they seldom change.
    private var lastMoves: (choice: LoginDriver.ChoiceOfMoves, moves: [Move])?

    package init(
        _ app: StubbedApp<State, Action>,
        api: FakeAuthAPI,
        options: SearchOptions,
        state: WritableKeyPath<State, LoginState>,
        action: @escaping (Action) -> LoginAction?,
        embed: @escaping (LoginAction) -> Action
    ) {
        self.app = app
        loginState = state
        loginAction = action
        driver = LoginDriver(
            store: app.store, api: api, options: options, state: { $0[keyPath: state] },
            action: action, embed: embed)
    }

    static var loginRules: [Rule<AppWithLogin>] {
        LoginDriver.rules.map { $0.reading { $0.driver } }
    }

    /// The real store.
    public var store: Store<State, Action> { app.store }

    /// Whether the `StubbedApp` allows work that the explorer cannot see.
    public var allowsUnseenWork: Bool { app.allowsUnseenWork }

    /// The login's moves, then the app's.
    public var moves: [Move] {
        if let lastMoves, lastMoves.choice == driver.choiceOfMoves { return lastMoves.moves }
        let moves = driver.moves.map { Move(.login($0)) } + app.moves.map { Move(.own($0)) }
        lastMoves = (driver.choiceOfMoves, moves)
        return moves
    }

    /// The outcomes of the login's requests, then those of the app's.
    public var answers: [Answer] {
        let answers = driver.answers.map { Answer(.login($0)) }
        return app.fakes.isEmpty ? answers : answers + app.answers.map { Answer(.own($0)) }
    }

    /// The app's own situation, and the login's with its tokens renamed and its times made relative.
    public var situation: some Hashable {
        var rest = store.state
        rest[keyPath: loginState] = LoginState()
        return LoginSituation(driver) { app.situation(with: rest, substituting: $0) }
    }

    /// Sending a wrong password or a wrong code to the login is a fault.
    public func isFault(move: Move) -> Bool {
        if case .login(let move) = move.kind { driver.isFault(move) } else { false }
    }

    /// Each failure is a fault.
    public func isFault(answer: Answer) -> Bool {
        switch answer.kind {
        case .own(let answer): app.isFault(answer: answer)
        case .login(let answer): driver.isFault(answer)
        }
    }

    /// Dispatches the move's actions.
    public func make(_ move: Move) {
        switch move.kind {
        case .own(let action):
            driver.makeOtherMove(meaning: loginAction(action)) { app.make(action) }
        case .login(let move): driver.take(move)
        }
    }

    /// Releases the request.
    public func deliver(_ answer: Answer) {
        switch answer.kind {
        case .own(let answer):
            driver.willDeliverOtherAnswer()
            app.deliver(answer)
        case .login(let answer):
            driver.take(answer)
        }
    }
}

extension AppWithLogin: TrustedApp {
    package var runsOnlyLibraryCode: Bool { driver.options.runsOnlyLibraryCode }
    package var callsOnlyFakes: Bool { driver.options.callsOnlyFakes }
    package var libraryEffects: [EffectID] { driver.options.libraryEffects }
    package var wasLastMoveIdle: Bool { driver.wasLastMoveIdle }

    package func comparisonKey(of action: Any) -> AnyHashable? {
        guard let login = (action as? Action).flatMap(loginAction) else { return nil }
        // An action of the app's own may carry more than it means to the login.
        return LoginDriver.comparisonKey(of: login)
            ?? (action is LoginAction ? AnyHashable(login) : nil)
    }
}

extension AppWithLogin: ScriptedApp {
    package var fakes: [FakeEndpoint] { driver.api.endpoints + [driver.api.approvals] + app.fakes }

    package var stubs: [FakeEndpoint] { app.fakes }

    package var searchRules: [Rule<AppWithLogin>] {
        Self.loginRules + app.searchRules.map { $0.reading { $0.app } }
    }

    package func question(answeredBy answer: Any) -> StubQuestion? {
        if case .own(let answer) = (answer as? Answer)?.kind {
            app.question(answeredBy: answer)
        } else {
            nil
        }
    }

    package func lines(for step: ExplorationStep<Move, Answer>, spelling line: (Action) -> String)
        -> [String]
    {
        switch step {
        case .move(let move):
            switch move.kind {
            case .login(let step): step.lines
            case .own(let action): [line(action)]
            }
        case .answer(let answer):
            switch answer.kind {
            case .login(let step): step.lines
            case .own(let answer): app.lines(for: .answer(answer), spelling: line)
            }
        case .wait:
            [step.description]
        }
    }
}

extension Explorer {
    /// Creates an explorer for an app that includes the login. It checks the rules of both.
    ///
    /// - Parameters:
    ///   - timeLimit: The real time after which an effect that makes no progress counts as stuck.
    ///   - makeApp: Builds a fresh app on the given virtual clock, with the same rules each time.
    @MainActor
    public init<State, Action>(
        timeLimit: Duration = .seconds(10),
        makeApp: @escaping @MainActor (EffectClock) -> App
    ) where App == AppWithLogin<State, Action> {
        self.init(rules: makeApp(.virtual()).searchRules, timeLimit: timeLimit, makeApp: makeApp)
    }
}
