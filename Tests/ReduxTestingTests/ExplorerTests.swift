import Redux
import ReduxTesting
import Testing

/// A counter that goes up to 3 by taps, and that a timer resets a second after the last tap.
@MainActor
private final class Dial: Explorable {
    let store: Store<Int, String>
    let moves: [String] = ["tap", "shrug"]
    let answers: [Never] = []

    init(clock: EffectClock, onTap: @escaping @MainActor () -> Effect<String>) {
        store = Store(
            initialState: 0,
            reducer: Reducer { count, action in
                if action == "tap" { count = min(count + 1, 3) }
                if action == "reset" { count = -count }
            },
            middleware: [.after { action, _, _ in action == "tap" ? onTap() : .none }],
            clock: clock)
    }

    var situation: Int { store.state }
    func make(_ move: String) { store.dispatch(move) }
    func deliver(_: Never) {}
}

@MainActor
struct ExplorerTests {
    private func explorer(
        _ rules: Rule<Dial>...,
        timeLimit: Duration = .seconds(600),
        onTap: @escaping @MainActor () -> Effect<String> = { .none }
    ) -> Explorer<Dial> {
        Explorer(rules: rules, timeLimit: timeLimit) { Dial(clock: $0, onTap: onTap) }
    }

    @Test func `a search that runs out of situations is complete`() async {
        let result = await explorer(.always("small") { $0.store.state <= 3 }).explore(depth: 10)
        #expect(result.verdict == .passed)
        #expect((result.stateCount, result.depth, result.isComplete) == (4, 4, true))
    }

    @Test func `a limit ends the search as incomplete`() async {
        let shallow = await explorer().explore(depth: 2)
        #expect((shallow.stateCount, shallow.depth, shallow.isComplete) == (3, 2, false))
        let narrow = await explorer().explore(depth: 10, stateLimit: 2)
        #expect((narrow.stateCount, narrow.depth, narrow.isComplete) == (2, 1, false))
    }

    @Test func `a broken rule comes with the shortest path, timers included`() async {
        let result = await explorer(.always("above -2") { $0.store.state > -2 }) {
            .send("reset", after: .seconds(1)).cancellable(id: "reset")
        }.explore(depth: 10)
        #expect(
            result.verdict
                == .broken(
                    rule: "above -2", path: [.move("tap"), .move("tap"), .wait(.seconds(1))]))
    }

    @Test func `a rule that is broken at the start has an empty path`() async {
        let result = await explorer(.always("never") { _ in false }).explore(depth: 0)
        #expect(result.verdict == .broken(rule: "never", path: []))
    }

    @Test func `a sometimes rule that never holds fails the search`() async {
        let rule = Rule<Dial>.sometimes("three") { $0.store.state == 3 }
        #expect(await explorer(rule).explore(depth: 2).verdict == .neverHeld(rules: ["three"]))
        #expect(await explorer(rule).explore(depth: 3).verdict == .passed)
    }

    @Test func `equal states with different timers are different situations`() async {
        // A fourth tap changes no state, and only adds a fourth timer.
        let rule = Rule<Dial>.sometimes("five timers") { $0.store.clock.pendingTimers.count == 5 }
        let result = await explorer(rule) { .send("shrug", after: .seconds(1)) }.explore(depth: 5)
        #expect(result.verdict == .passed)
    }

    @Test func `a wait can stop just before a timer, which is a fault`() async {
        let late = Rule<Dial>.always("on time") { $0.store.clock.nextDelay != .milliseconds(1) }
        let explorer = explorer(late) { .send("shrug", after: .seconds(1)).cancellable(id: "x") }
        #expect(await explorer.explore(faults: 0).isComplete)
        #expect(
            await explorer.explore(faults: 1).verdict
                == .broken(rule: "on time", path: [.move("tap"), .wait(.milliseconds(999))]))
    }

    @Test func `a path can be replayed, and stops where a rule breaks`() async {
        let explorer = explorer(.always("small") { $0.store.state < 2 })
        let (app, verdict) = await explorer.replay([.move("tap"), .move("tap"), .move("tap")])
        #expect(
            app.store.state == 2
                && verdict == .broken(rule: "small", path: [.move("tap"), .move("tap")]))
        #expect(await explorer.replay([.move("tap")]).verdict == .passed)
    }

    @Test func `a counterexample that does not come back is no counterexample`() async {
        var taps = 0
        let result = await explorer(.always("positive") { $0.store.state >= 0 }) {
            taps += 1
            return taps == 1 ? .send("reset") : .none
        }.explore(depth: 3)
        #expect(result.verdict.reason?.contains("not deterministic") == true)
    }

    @Test func `effects that cause each other for ever are stopped`() async {
        let result = await explorer { .send("tap", after: .zero) }.explore(depth: 1)
        #expect(result.verdict.reason?.contains("endless") == true)
    }

    @Test func `an effect that the clock cannot see is reported as stuck`() async {
        let result = await explorer(timeLimit: .milliseconds(10)) {
            .run { _ in try? await Task.sleep(for: .seconds(3600)) }
        }.explore(depth: 3)
        guard case .stuck(_, let path) = result.verdict else {
            Issue.record("The verdict was \(result.verdict)")
            return
        }
        #expect(path == [.move("tap")])
    }
}

extension Exploration.Verdict {
    var reason: String? {
        if case .stuck(let reason, _) = self { reason } else { nil }
    }
}
