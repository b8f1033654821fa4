import Testing

@testable import LoginTesting

@MainActor
struct WorldSlowTests {
    let known = Explorer(rules: LoginWorld.rules, timeLimit: .seconds(600)) { clock in
        var options = SearchOptions()
        options.runsOnlyLibraryCode = true
        return LoginWorld(clock: clock, options: options) { loginFeature(api: $0) }
    }

    func explorer(adding middleware: Middleware<LoginState, LoginAction>...) -> Explorer<LoginWorld>
    {
        Explorer(rules: LoginWorld.rules, timeLimit: .seconds(600)) { clock in
            LoginWorld(clock: clock) { _ in
                Feature(reducer: Reducer { _, _ in }, middleware: middleware)
            }
        }
    }

    @Test func `the real flow keeps every rule on every path with two faults`() async {
        let result = await known.explore(faults: 2)
        #expect(result.verdict == .passed)
        #expect(result.isComplete)
        #expect(result.stateCount == 2969)
    }

    /// The login alone is trusted. With anything added, each step is watched.
    @Test func `trusting finds just what watching does, and the flow hides no work`() async {
        #expect(await known.explore(faults: 1) == explorer().explore(faults: 1))
        #expect(await known.explore(depth: 4) == explorer().explore(depth: 4))
    }

    @Test func `time reaches the expiry of a challenge that the server has used up`() async {
        var options = SearchOptions()
        options.restoresSessions = false
        options.runsOnlyLibraryCode = true
        let expired = Rule<LoginWorld>.sometimes("Checking a used challenge that will expire") {
            world in
            world.store.state.status.name == .verifyingCode
                && world.driver.api.server.challenges.isEmpty
                && world.store.clock.pendingTimers.map(\.delay) == [.seconds(15), .seconds(285)]
        }
        let explorer = Explorer(rules: [expired]) { [options] clock in
            LoginWorld(clock: clock, options: options) { loginFeature(api: $0) }
        }
        #expect(await explorer.explore(faults: 1).verdict == .passed)
    }

    @Test func `an app's own middleware is held to the rules`() async {
        let retry = Middleware<LoginState, LoginAction>.after { action, _, _ in
            action == .loginFailed(.network) ? .send(.loginTapped, after: .seconds(1)) : .none
        }
        guard
            case .broken(let rule, let path) = await explorer(adding: retry).explore(faults: 1)
                .verdict
        else {
            Issue.record("A retry that nobody asked for signed a user in unnoticed")
            return
        }
        #expect(rule == "Only credentials accepted in the current attempt sign a user in")
        #expect(path.count == 5)
    }

    @Test func `an effect of an app's own does not keep the search from ending`() async {
        let analytics = Middleware<LoginState, LoginAction> { store, action, next in
            next(action)
            guard case .loginSucceeded = action else { return }
            store.run(
                .run { [clock = store.clock] _ in try? await clock.sleep(for: .seconds(1)) }
                    .cancellable(id: "analytics"))
        }
        let result = await explorer(adding: analytics).explore(faults: 0, stateLimit: 2000)
        #expect(result.verdict == .passed && result.isComplete)
    }
}
