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
            self, api: api, options: LoginWorld.Options(), state: state, action: action,
            embed: embed)
    }
}

/// An app whose state holds a login, for the explorer. Make one with `StubbedApp.includingLogin`.
@MainActor
public final class AppWithLogin<State, Action: Sendable>: Explorable {
    /// One of the app's own moves, or one of the login's.
    public struct Move: Sendable, CustomStringConvertible {
        package enum Kind {
            case own(Action)
            case login(LoginWorld.Move)
        }

        package let kind: Kind

        /// The app's action, or the login's lines of a script.
        public var description: String {
            switch kind {
            case .own(let action): spelling(of: action)
            case .login(let move): move.description
            }
        }
    }

    /// An answer from one of the app's own stubs, or from the login's fake.
    public struct Answer: Equatable, Sendable, CustomStringConvertible {
        package enum Kind: Equatable {
            case own(StubbedApp<State, Action>.Answer)
            case login(LoginWorld.Answer)
        }

        package let kind: Kind

        /// The request, and its failure if it fails.
        public var description: String {
            switch kind {
            case .own(let answer): answer.description
            case .login(let answer): answer.description
            }
        }
    }

    private struct WholeSituation<Own: Hashable>: Hashable {
        let own: Own
        let login: LoginSituation
    }

    private let app: StubbedApp<State, Action>
    private let driver: LoginDriver
    private let loginState: WritableKeyPath<State, LoginState>
    private let loginAction: (Action) -> LoginAction?

    package init(
        _ app: StubbedApp<State, Action>,
        api: FakeAuthAPI,
        options: LoginWorld.Options,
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

    /// The login's rules, then the given rules of the app.
    package static func rules(adding own: [Rule<StubbedApp<State, Action>>]) -> [Rule<AppWithLogin>]
    {
        LoginDriver.rules.map { $0.reading { $0.driver } } + own.map { $0.reading { $0.app } }
    }

    fileprivate var rules: [Rule<AppWithLogin>] { Self.rules(adding: app.explorerRules) }

    /// The real store.
    public var store: Store<State, Action> { app.store }

    /// Whether the `StubbedApp` allows work that the explorer cannot see.
    public var allowsUnseenWork: Bool { app.allowsUnseenWork }

    /// The login's moves, then the app's.
    public var moves: [Move] {
        driver.moves.map { Move(kind: .login($0)) } + app.moves.map { Move(kind: .own($0)) }
    }

    /// The outcomes of the login's requests, then those of the app's.
    public var answers: [Answer] {
        driver.answers.map { Answer(kind: .login($0)) } + app.answers.map { Answer(kind: .own($0)) }
    }

    /// The app's own situation, and the login's with its tokens renamed and its times made relative.
    public var situation: some Hashable {
        var rest = store.state
        rest[keyPath: loginState] = LoginState()
        return WholeSituation(own: app.situation(with: rest), login: LoginSituation(driver))
    }

    /// Sending a wrong password or a wrong code to the login is a fault.
    public func isFault(move: Move) -> Bool {
        if case .login(let move) = move.kind { driver.isFault(move: move) } else { false }
    }

    /// Each failure is a fault.
    public func isFault(answer: Answer) -> Bool {
        switch answer.kind {
        case .own(let answer): app.isFault(answer: answer)
        case .login(let answer): answer.failure != nil
        }
    }

    /// Dispatches the move's actions.
    public func make(_ move: Move) {
        switch move.kind {
        case .own(let action):
            driver.makeOtherMove(meaning: loginAction(action)) { app.make(action) }
        case .login(let move): driver.make(move)
        }
    }

    /// Releases the request.
    public func deliver(_ answer: Answer) {
        switch answer.kind {
        case .own(let answer):
            driver.willDeliverOtherAnswer()
            app.deliver(answer)
        case .login(let answer):
            driver.deliver(answer)
        }
    }
}

extension AppWithLogin.Move.Kind: Equatable where Action: Equatable {}
extension AppWithLogin.Move: Equatable where Action: Equatable {}

extension AppWithLogin: TrustedApp, ListingFakes {
    package var runsOnlyLibraryCode: Bool { false }
    package var wasLastMoveIdle: Bool { false }
    package var fakes: [FakeEndpoint] { driver.api.endpoints + app.fakes }

    package func comparisonKey(of action: Any) -> AnyHashable? {
        (action as? Action).flatMap(loginAction).flatMap(LoginDriver.comparisonKey)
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
        self.init(rules: makeApp(.virtual()).rules, timeLimit: timeLimit, makeApp: makeApp)
    }
}
