@_exported import Login
@_exported import ReduxTesting

/// The real login store in front of a fake that holds every request for the explorer to answer.
///
/// ```swift
/// Explorer(rules: LoginWorld.rules) { LoginWorld(clock: $0) { _ in myFeature } }
/// ```
@MainActor
public final class LoginWorld: Explorable {
    /// Something that a person can do. It prints as the lines of a script.
    public struct Move: Equatable, Sendable {
        package enum Kind: Equatable {
            case fillIn(email: String, password: Secret)
            /// One action, and the line that dispatches it.
            case tap(LoginAction, line: String)
            /// The app starts with a session of this age. It can only be the first step.
            case restore(age: Duration)
        }

        package let kind: Kind

        package init(_ kind: Kind) {
            self.kind = kind
        }
    }

    /// A request finishing, even one that the app has given up. It prints as the lines of a script.
    public struct Answer: Equatable, Sendable {
        package let kind: RequestKind
        /// The request's place among those of its kind, from 1.
        package let number: Int
        /// It is `nil` for the fake's own answer.
        package let failure: FakeAuthAPI.Failure?

        package init(kind: RequestKind, number: Int, failure: FakeAuthAPI.Failure?) {
            self.kind = kind
            self.number = number
            self.failure = failure
        }
    }

    /// What a search leaves out, or tells apart.
    package struct Options {
        package var restoresSessions = true
        package var answersGivenUpRequests = true
        /// Request counts up to these tell situations apart, for a search that asks for a count.
        package var countLimits: [RequestKind: Int] = [:]

        package init() {}
    }

    /// The real store.
    public let store: Store<LoginState, LoginAction>
    /// The fake server.
    public let api: FakeAuthAPI
    /// Set it to go on past work that the explorer cannot see. Such a search is never complete.
    public var allowsUnseenWork: Bool

    package let runsOnlyLibraryCode: Bool
    let driver: LoginDriver

    /// The login, with your own reducer and middleware after its own.
    public convenience init(
        clock: EffectClock,
        adding feature: (FakeAuthAPI) -> Feature<LoginState, LoginAction>
    ) {
        self.init(clock: clock, runsOnlyLibraryCode: false) {
            .combine(loginFeature(api: $0), feature($0))
        }
    }

    /// The login alone.
    package convenience init(clock: EffectClock, options: Options = Options()) {
        self.init(clock: clock, options: options, runsOnlyLibraryCode: true) {
            loginFeature(api: $0)
        }
    }

    /// Tests plant bugs by passing another feature.
    package init(
        clock: EffectClock,
        options: Options = Options(),
        runsOnlyLibraryCode: Bool,
        feature: (FakeAuthAPI) -> Feature<LoginState, LoginAction>
    ) {
        api = FakeAuthAPI(clock: clock)
        store = Store(initialState: LoginState(), feature: feature(api), clock: clock)
        driver = LoginDriver(
            store: store, api: api, options: options, state: { $0 }, action: { $0 }, embed: { $0 })
        self.runsOnlyLibraryCode = runsOnlyLibraryCode
        allowsUnseenWork = false
    }

    /// What must hold of any login flow.
    public static let rules: [Rule<LoginWorld>] = LoginDriver.rules.map { $0.reading { $0.driver } }

    /// The store's state.
    public var state: LoginState { store.state }

    /// Every move, whether or not it applies: the reducer's guards are under test too.
    public var moves: [Move] { driver.moves }

    /// The fake's own answer to each open request, and each way that it can fail.
    public var answers: [Answer] { driver.answers }

    /// The state, the open requests, the server and the rules' memory, with tokens renamed.
    public var situation: some Hashable { LoginSituation(driver) }

    /// Sending a wrong password or a wrong code is a fault.
    public func isFault(move: Move) -> Bool {
        driver.isFault(move: move)
    }

    /// Each failure is a fault.
    public func isFault(answer: Answer) -> Bool {
        answer.failure != nil
    }

    /// Dispatches the move's actions.
    public func make(_ move: Move) {
        driver.make(move)
    }

    /// Releases the request.
    public func deliver(_ answer: Answer) {
        driver.deliver(answer)
    }
}

extension LoginWorld: TrustedApp {
    package var wasLastMoveIdle: Bool { driver.wasLastMoveIdle }

    package func comparisonKey(of action: Any) -> AnyHashable? {
        (action as? LoginAction).map { LoginDriver.comparisonKey(of: $0) ?? AnyHashable($0) }
    }
}
