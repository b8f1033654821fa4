import Redux
import ReduxTesting
import Testing

@MainActor
struct TestStoreTests {
    struct State: Equatable {
        var count = 0
        var password: Secret = "one"
        var names: Loadable<[String], EffectError> = .loaded(["a", "b"])
        var scores = ["a": 1]
        var note: String?
        var delay = Duration.seconds(1)
    }

    enum Action: Equatable {
        case add(Int)
        case addTwice, addLater, loop, scramble
    }

    let store = TestStore<State, Action>(
        initialState: State(),
        reducer: Reducer { state, action in
            if case .add(let amount) = action { state.count += amount }
            if action == .scramble {
                state = State(
                    count: 1, password: "two", names: .loaded(["a", "c"]),
                    scores: ["a": 1, "b": 2], note: "x")
            }
        },
        middleware: [
            .after { action, _, _ in
                switch action {
                case .addTwice: .merge(.send(.add(1)), .run { send in send(.add(2)) })
                case .addLater: .send(.add(3), after: .seconds(1)).cancellable(id: "later")
                default: .none
                }
            }
        ])

    private func message(of body: () async throws -> Void) async -> [String] {
        let failure = await #expect(throws: TestStoreFailure.self) { try await body() }
        return failure?.message.split(separator: "\n").map(String.init) ?? []
    }

    @Test func `a test that accounts for everything passes`() async throws {
        try await store.send(.addTwice)
        try await store.receive(.add(1)) { $0.count = 1 }
        try await store.receive(.add(2)) { $0.count = 3 }
        try await store.send(.addLater)
        try await store.advance(by: .seconds(1))
        try await store.receive(.add(3)) { $0.count = 6 }
        try await store.finish()
        #expect(store.state.count == 6)
    }

    @Test func `a failure has the caller's file and line`() async {
        let failure = await #expect(throws: TestStoreFailure.self) { try await store.send(.add(1)) }
        #expect(failure?.description.hasPrefix("\(#filePath):\(#line - 1): ") == true)
    }

    @Test func `a wrong state is shown field by field, secrets masked`() async {
        let lines = await message { try await store.send(.scramble) }
        #expect(
            Array(lines.dropFirst()) == [
                "  state.count: expected 0, found 1",
                #"  state.password: expected "********", found "********" (they print alike, but differ)"#,
                #"  state.names.loaded[1]: expected "b", found "c""#,
                #"  state.scores["b"]: expected nil, found 2"#,
                #"  state.note: expected nil, found "x""#,
            ])
    }

    @Test func `a wrong action fails with the difference`() async throws {
        try await store.send(.addTwice)
        let lines = await message { try await store.receive(.add(5)) }
        #expect(lines.last == "  action.add: expected 5, found 1")
    }

    @Test func `an action that was not received fails the next send, and the finish`() async throws
    {
        try await store.send(.addTwice)
        #expect(
            await message { try await store.send(.add(0)) }.suffix(2) == ["  add(1)", "  add(2)"])
        #expect(await message { try await store.finish() }.suffix(2) == ["  add(1)", "  add(2)"])
    }

    @Test func `a missing action fails, and says when the next timer is due`() async throws {
        try await store.send(.addLater)
        let lines = await message { try await store.receive(.add(3)) }
        #expect(
            lines == [
                "Expected to receive add(3), but no action came.",
                "  The next timer is due in 1.0 seconds.",
            ])
    }

    @Test func `an effect left running fails the finish`() async throws {
        try await store.send(.addLater)
        #expect(await message { try await store.finish() }.last == #"  the effect "later""#)
    }

    @Test func `an action can be received by its case, or by a predicate`() async throws {
        try await store.send(.addTwice)
        try await store.receive(Action.add) { state, amount in state.count = amount }
        #expect(
            await message { try await store.receive(where: { $0 == .loop }) }.last
                == "  found add(2)")
    }

    @Test func `a test that is not exhaustive checks only what it names`() async throws {
        store.isExhaustive = false
        try await store.send(.scramble) { $0.note = "x" }
        try await store.send(.addTwice)
        let addsTwo = { (action: Action) in action == .add(2) }
        try await store.receive(where: addsTwo) { $0.count = 4 }
        try await store.send(.addTwice)
        #expect(
            await message { try await store.send(.addLater) { $0.count = 0 } }.last
                == "  state.count: expected 0, found 7")
        try await store.send(.addTwice)
        #expect(await message { try await store.receive(.add(9)) }.contains("  skipped add(2)"))
        store.isExhaustive = true
        try await store.send(.add(1)) { $0.count = 11 }
        store.isExhaustive = false
        try await store.finish()
    }

    @Test func `a duration is shown as one`() async {
        let lines = await message {
            try await store.send(.add(0)) { $0.delay = .milliseconds(1500) }
        }
        #expect(lines.last == "  state.delay: expected 1.5 seconds, found 1.0 seconds")
    }

    @Test func `a listener is heard from any thread, and does not fail the finish`() async throws {
        let (numbers, feed) = AsyncStream<Int>.makeStream()
        let listen = Middleware<Int, Int>.onStart { _ in
            .listen { send in for await number in numbers { send(number) } }
        }
        let store = TestStore(
            initialState: 0, feature: Feature(reducer: Reducer { $0 += $1 }, middleware: [listen]),
            timeLimit: .seconds(600))
        Task.detached { feed.yield(2) }
        try await store.receive(2) { $0 = 2 }
        try await store.finish()
    }

    @Test func `an endless loop fails`() async {
        // The state is small, because the store looks into it after each of the loop's actions.
        let store = TestStore<Int, Action>(
            initialState: 0, reducer: Reducer { _, _ in },
            middleware: [.before { action, _ in .send(action) }])
        #expect(
            await message { try await store.send(.loop) } == [
                "Stopped an endless loop of actions at loop."
            ])
    }

    @Test func `an effect that the clock cannot see fails instead of hanging`() async {
        let store = TestStore<Int, Int>(
            initialState: 0, reducer: Reducer { _, _ in },
            middleware: [
                .before { _, _ in .run { _ in try? await Task.sleep(for: .seconds(3600)) } }
            ],
            timeLimit: .milliseconds(10))
        #expect(await message { try await store.send(0) }.first?.contains("cannot see") == true)
    }

    @Test func `a test that is cancelled fails instead of waiting for its effect`() async {
        let (starts, feed) = AsyncStream<Void>.makeStream()
        let effect = Effect<Int>.run { _ in
            feed.yield()
            try? await Task.sleep(for: .seconds(3600))
        }
        let store = TestStore<Int, Int>(
            initialState: 0, reducer: Reducer { _, _ in }, middleware: [.before { _, _ in effect }],
            timeLimit: .seconds(3600))
        let test = Task { await message { try await store.send(0) } }
        await starts.first { @Sendable in true }
        test.cancel()
        #expect(await test.value.first == "The test was cancelled.")
    }
}
