@_exported import Login
@_exported import ReduxTesting

/// An app whose whole state is the login's, for the explorer.
///
/// ```swift
/// let explorer = Explorer(rules: LoginWorld.rules) {
///     LoginWorld(clock: $0) { api in loginFeature(api: api) }
/// }
/// ```
public typealias LoginWorld = AppWithLogin<LoginState, LoginAction>

extension LoginWorld {
    /// What must hold of any login flow.
    public static var rules: [Rule<LoginWorld>] { loginRules }

    /// The login, with your own reducer and middleware after its own.
    public convenience init(
        clock: EffectClock, adding feature: (FakeAuthAPI) -> Feature<LoginState, LoginAction>
    ) {
        var options = SearchOptions()
        options.callsOnlyFakes = true
        self.init(clock: clock, options: options) {
            .combine(loginFeature(api: $0), feature($0))
        }
    }

    /// Tests plant bugs by passing another feature than the login's.
    package convenience init(
        clock: EffectClock, options: SearchOptions,
        feature: (FakeAuthAPI) -> Feature<LoginState, LoginAction>
    ) {
        let api = FakeAuthAPI(clock: clock)
        let store = Store(initialState: LoginState(), feature: feature(api), clock: clock)
        self.init(
            StubbedApp(store, moves: [], rules: []), api: api, options: options, state: \.self,
            action: { $0 },
            embed: { $0 })
    }
}
