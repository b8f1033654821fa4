import Redux
import ReduxTesting
import Testing

@MainActor
struct StubTests {
    struct Offline: Error {}

    let double = Stub<Int, Int>("double") { $0 * 2 }

    func makeStore(calling stub: Stub<Int, Int>, clock: EffectClock = .virtual()) -> Store<
        [Int], Int
    > {
        let ask = Middleware<[Int], Int>.before { number, _ in
            number > 0
                ? .run { send in
                    try await send(-stub.call(number))
                } catch: { _ in
                    0
                } : .none
        }
        return Store(
            initialState: [], reducer: Reducer { if $1 <= 0 { $0.append(-$1) } }, middleware: [ask],
            clock: clock)
    }

    @Test func `an answer takes its latency, on the clock of the store that asks`() async {
        let store = makeStore(calling: double)
        double.latency = .seconds(1)
        store.dispatch(2)
        await store.clock.advance(by: .milliseconds(999))
        #expect(store.state.isEmpty && double.pending.map(\.request) == [2])
        await store.clock.advance(by: .milliseconds(1))
        #expect(store.state == [4] && double.pending.isEmpty)
    }

    @Test func `held requests can be reordered and failed`() async {
        let store = makeStore(calling: double)
        double.hold()
        [1, 2, 3, 4].forEach(store.dispatch)
        await store.clock.settle()
        #expect(double.release(number: 3) && !double.release(number: 3))
        double.fail(with: Offline())
        double.release()
        double.resume()
        await store.clock.settle()
        #expect(store.state == [6, 0, 4, 8] && double.requestCount == 4)
    }

    @Test func `a failure and a move before an answer are each one fault`() async {
        let explorer = Explorer { clock in
            let stub = Stub<Int, Int>("double", failures: [Offline()]) { $0 * 2 }
            let store = makeStore(calling: stub, clock: clock)
            return StubbedApp(
                store, stubs: stub, moves: [1],
                rules: [
                    .always("Fine") {
                        $0 != [0] || stub.requestCount != 2 || stub.pending.map(\.number) != [1]
                    }
                ])
        }
        #expect(await explorer.explore(faults: 1, depth: 6).verdict == .passed)
        #expect(
            await explorer.explore(faults: 2, depth: 6).verdict
                == .broken(
                    rule: "Fine",
                    path: [.move(1), .move(1), .answer(.init("double", 2, failure: Offline()))]))
    }

    struct Status: Error, CustomStringConvertible {
        let code: Int
        var description: String { "failed" }
    }

    @Test func `failures that print alike are each tried`() async {
        let explorer = Explorer { clock in
            let stub = Stub<Int, Int>("s", failures: [Status(code: 500), Status(code: 401)]) { $0 }
            let ask = Middleware<Int, Int>.onStart { _ in
                .run { _ in
                    _ = try await stub.call(0)
                } catch: {
                    ($0 as? Status)?.code ?? 0
                }
            }
            let store = Store(
                initialState: 0, reducer: Reducer { $0 = $1 }, middleware: [ask], clock: clock)
            return StubbedApp(
                store, stubs: stub, moves: [], rules: [.always("Allowed") { $0 != 401 }])
        }
        #expect(
            await explorer.explore(faults: 1).verdict
                == .broken(
                    rule: "Allowed", path: [.answer(.init("s", 1, failure: Status(code: 401)))]))
        #expect(
            await explorer.replay([.answer(.init("s", 2))]).verdict.reason?.contains(
                "cannot be taken") == true)
    }

    @Test func `a stub that is not listed is no pass`() async {
        let explorer = Explorer { clock in
            StubbedApp(
                makeStore(calling: Stub("forgotten") { $0 }, clock: clock), moves: [1], rules: [])
        }
        #expect(await explorer.explore(depth: 2).verdict.reason?.contains("\"forgotten\"") == true)
    }

    @Test func `a stub that is held but not listed is no pass either`() async {
        let explorer = Explorer { clock in
            let stub = Stub<Int, Int>("forgotten") { $0 }
            stub.hold()
            return StubbedApp(makeStore(calling: stub, clock: clock), moves: [1], rules: [])
        }
        #expect(await explorer.explore(depth: 2).verdict.reason?.contains("\"forgotten\"") == true)
    }

    @Test func `a result prints as its verdict, and then a step to a line`() {
        enum Move {
            case typed(text: String)
            case nested(Result<Int, Status>)
        }
        let path: [ExplorationStep<Move, StubbedApp<Int, Int>.Answer>] = [
            .move(.typed(text: "a")), .move(.nested(.success(1))), .answer(.init("page", 2)),
            .wait(.seconds(90)),
        ]
        #expect(
            "\(Exploration.Verdict.broken(rule: "It holds", path: path))" == """
                Broken in 4 steps: It holds
                  typed(text: a)
                  nested(success(1))
                  answer: page 2
                  wait 1m30s
                """)
    }

    @Test func `a result names its bound on faults, and shows the state that broke a rule`() async {
        struct Form { var name = "", password: Secret = "" }
        func explore(moves: [String]) async -> String {
            let result = await Explorer { clock in
                let reducer = Reducer<Form, String> { $0 = Form(name: $1, password: "hunter2") }
                return StubbedApp(
                    Store(initialState: Form(), reducer: reducer, clock: clock), moves: moves,
                    rules: [.always("Not b") { $0.name != "b" }])
            }.explore(faults: 2)
            return result.description
        }
        #expect(
            await explore(moves: ["a"]) == """
                Every rule holds.
                Covered 2 states, and every path of any length with at most 2 faults. The search is complete.
                """)
        #expect(await explore(moves: ["b"]).contains("\nState: name: b, password: ********\n"))
    }

    /// The counter is in no situation, so each tap but the second seems to do nothing.
    @Test func `a rule that breaks only after a move that seemed idle is no pass`() async {
        let result = await Explorer { clock in
            var tapCount = 0
            let counter = Middleware<Bool, Int> { _, action, next in
                tapCount += 1
                if tapCount == 2 { next(action) }
            }
            let store = Store(
                initialState: false, reducer: Reducer { state, _ in state = true },
                middleware: [counter], clock: clock)
            return StubbedApp(store, moves: Array(0..<1100), rules: [.always("Never") { !$0 }])
        }.explore(depth: 1)
        #expect(result.verdict.reason?.contains("not deterministic") == true)
    }
}
