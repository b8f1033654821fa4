import Foundation
import Redux
import TestSupport
import Testing

@testable import ReduxTesting

/// A small app drawn from a seed. Its effects share ids, and keep numbers to themselves.
@MainActor
private final class RandomApp: Explorable {
    private let app: StubbedApp<Int, Int>
    private let merges: Bool
    private var path: [String] = []

    init(seed: Int, merges: Bool, clock: EffectClock) {
        var random = SeededGenerator(seed: seed)
        let digits = Array(0..<6)
        // A move changes the state seldom, and never to 5, which breaks the rule.
        let table = digits.map { state in
            digits.map { action in
                action < 2
                    ? random.pick([state, state, state, 1]) : random.pick(digits + [0, 0, 1])
            }
        }
        let plans = digits.map { action in
            (
                kind: random.pick(action < 2 ? [1, 2, 3, 4, 5] : [0, 0, 0, 1, 2, 3, 6]),
                delay: random.pick([1, 1, 2]),
                id: random.pick([nil, "a", "a", "b"] as [EffectID?]),
                shift: random.pick([0, 1, 2, 3])
            )
        }
        let stub = Stub<Int, Int>("server", failures: [EffectError.timedOut]) { $0 }
        let middleware = Middleware<Int, Int>.after { action, old, _ in
            let plan = plans[action]
            let result = 2 + (old + plan.shift) % 4
            let delay = Duration.seconds(plan.delay)
            let effect: Effect<Int> =
                switch plan.kind {
                case 1: .send(result, after: delay)
                case 2:
                    .run { send in if await (try? clock.sleep(for: delay)) != nil { send(result) } }
                case 3: .run { send in if await (try? stub.call(0)) != nil { send(result) } }
                case 4:
                    .run { send in
                        for _ in 0..<2 { try? await clock.sleep(for: delay) }
                        send(result)
                    }
                case 5:
                    .run(timeout: delay) { send in
                        try await send(stub.call(result))
                    } catch: { _ in
                        2
                    }
                default: .none
                }
            return plan.id.map(effect.cancellable) ?? effect
        }
        let store = Store(
            initialState: 0, reducer: Reducer { $0 = table[$0][$1] }, middleware: [middleware],
            clock: clock)
        app = StubbedApp(store, stubs: stub, moves: [0, 1], rules: [])
        self.merges = merges
    }

    var store: Store<Int, Int> { app.store }
    var moves: [Int] { app.moves }
    var answers: [StubbedApp<Int, Int>.Answer] { app.answers }
    var situation: AnyHashable {
        merges ? AnyHashable(app.situation) : AnyHashable(path + ["\(store.clock.now)"])
    }

    func make(_ move: Int) {
        path.append("\(move) \(store.clock.now)")
        app.make(move)
    }

    func deliver(_ answer: StubbedApp<Int, Int>.Answer) {
        path.append("\(answer) \(store.clock.now)")
        app.deliver(answer)
    }
}

@MainActor
struct MergingSlowTests {
    /// The length of the shortest path that breaks the rule, and how many states that took.
    private func search(seed: Int, merges: Bool) async -> (length: Int?, stateCount: Int) {
        let result = await Explorer<RandomApp>(
            rules: [.always("Not 5") { $0.store.state != 5 }], timeLimit: .seconds(600)
        ) {
            RandomApp(seed: seed, merges: merges, clock: $0)
        }.explore(depth: 4)
        #expect(result.verdict.reason == nil)
        guard case .broken(_, let path) = result.verdict else { return (nil, result.stateCount) }
        return (path.count, result.stateCount)
    }

    @Test func `merging changes neither the verdict nor the length of the path`() async {
        var lengths = Set<Int?>()
        var saved = 0
        for seed in 0..<40 {
            let merged = await search(seed: seed, merges: true)
            let plain = await search(seed: seed, merges: false)
            #expect(merged.length == plain.length, "seed \(seed)")
            lengths.insert(plain.length)
            saved += plain.stateCount - merged.stateCount
        }
        #expect(lengths == [nil, 2, 3, 4] && saved > 0)
    }

    @Test func `walkers give the same results as fresh replays`() async {
        var walkedCount = 0
        var brokenCount = 0
        for seed in 0..<120 {
            var launchCount = 0
            var explorer = Explorer<RandomApp>(
                rules: [
                    .always("Not 5") { seed.isMultiple(of: 2) || $0.store.state != 5 },
                    .sometimes("4") { $0.store.state == 4 },
                ], timeLimit: .seconds(600)
            ) {
                launchCount += 1
                return RandomApp(seed: seed, merges: true, clock: $0)
            }
            // Otherwise a small search would give each of its steps a fresh app.
            explorer.watchesForLateWork = false
            func search(_ reuse: GraphBuilder<RandomApp>.Reuse) async -> SearchRun<RandomApp>.Report
            {
                await SearchRun(explorer, reuse: reuse, faults: 1, depth: 5, stateLimit: nil).run {
                    _, _ in
                }
            }
            let walked = await search(.always).result
            let walkerCount = exchange(&launchCount, with: 0)
            #expect(await search(.never).result == walked, "seed \(seed)")
            if walkerCount < launchCount { walkedCount += 1 }
            if walked.brokenState == "5" { brokenCount += 1 }
        }
        #expect(walkedCount > 100)
        #expect(brokenCount > 20)
    }
}

@MainActor
struct MergingTests {
    struct Item: Hashable {
        var quantity = 0
        static func == (_: Item, _: Item) -> Bool { true }
        func hash(into _: inout Hasher) {}
    }

    final class Settings {
        let ratio = Double.nan
        weak var owner: Settings?
        init() { owner = self }
    }

    /// Counts taps up to 3, with something else in the state.
    private func count<Extra>(beside extra: @escaping () -> Extra, upTo limit: Int) -> Explorer<
        StubbedApp<(items: [Item], extra: Extra), Int>
    > {
        Explorer { clock in
            let reducer = Reducer<(items: [Item], extra: Extra), Int> {
                $0.items[0].quantity = min($0.items[0].quantity + $1, 3)
            }
            return StubbedApp(
                Store(initialState: ([Item()], extra()), reducer: reducer, clock: clock),
                moves: [1],
                rules: [.always("Few") { $0.items[0].quantity <= limit }])
        }
    }

    @Test func `states are compared by their fields, whatever their own equality says`() async {
        #expect(
            await count(beside: Settings.init, upTo: 1).explore(faults: 0).verdict
                == .broken(rule: "Few", path: [.move(1), .move(1)]))
        let result = await count(beside: Settings.init, upTo: 3).explore(faults: 0)
        #expect(result.isComplete && result.stateCount == 4)
    }

    @Test func `a state that never repeats can be searched only to a depth`() async {
        let withID = count(beside: UUID.init, upTo: 3)
        let withClosure = count(beside: { { 0 } }, upTo: 3)
        #expect(await withID.explore(faults: 0).verdict.reason?.contains("could never end") == true)
        #expect(await withClosure.explore(depth: 5).verdict == .passed)
    }

    enum Pending {
        case save(Secret)
        case commit(Secret)
    }

    @Test(arguments: [false, true])
    func `effects under one id differ by what they will send, even if that prints alike`(
        isTask: Bool
    ) async {
        let result = await Explorer { clock in
            let debounce = Middleware<Bool, Pending>.after { action, _, _ in
                guard case .save(let text) = action else { return .none }
                let task = Effect<Pending>.run { send in
                    try? await clock.sleep(for: .seconds(1))
                    send(.commit(text))
                }
                return (isTask ? task : .send(.commit(text), after: .seconds(1))).cancellable(
                    id: "save")
            }
            let reducer = Reducer<Bool, Pending> { if case .commit("bad") = $1 { $0 = true } }
            return StubbedApp(
                Store(initialState: false, reducer: reducer, middleware: [debounce], clock: clock),
                moves: [.save("good"), .save("bad"), .save("fine")],
                rules: [.always("Never bad") { !$0 }])
        }.explore(depth: 5)
        guard case .broken(_, let path) = result.verdict, case .move(.save("bad")) = path.first
        else {
            Issue.record("The verdict was \(result.verdict)")
            return
        }
        #expect(path.count == 2)
    }
}
