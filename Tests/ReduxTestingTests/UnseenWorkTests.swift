import Dispatch
import Redux
import ReduxTesting
import Testing

/// One app, which keeps an answer that comes after it has closed, with each way of asking for it.
@MainActor
struct UnseenWorkTests {
    typealias App = StubbedApp<[String], String>
    typealias Ask = @MainActor (Stub<Int, String>, Store<[String], String>) async throws -> String

    enum Child: CaseIterable {
        case asyncLet, twoAtOnce, raceWithClock, mainActorGroup, throughActor, deepBesideGate
    }

    enum Unseen: CaseIterable {
        case sleep, queue, storedTask, looseTask, taskBesideGate, sleepBesideGate, queueBesideGate
        case detached, weakQueue, weakTimer
    }

    actor Relay {
        func ask(_ stub: Stub<Int, String>, depth: Int = 0) async throws -> String {
            try await Self.descend(stub, depth: depth)
        }

        @MainActor static func descend(_ stub: Stub<Int, String>, depth: Int) async throws -> String
        {
            try await depth == 0 ? stub.call(0) : descend(stub, depth: depth - 1)
        }
    }

    func explore(
        allowingUnseenWork: Bool = false, isFixed: Bool = false, _ ask: @escaping Ask
    ) async -> Exploration<Explorer<App>.Step> {
        await Explorer(timeLimit: .seconds(600)) { clock in
            let stub = Stub<Int, String>("name") { _ in "answer" }
            let load = Middleware<[String], String> { store, action, next in
                guard !store.state.contains(action) else { return }
                next(action)
                if isFixed, action == "close" { store.run(.cancel("load")) }
                guard store.state == ["open"] else { return }
                store.run(
                    .run { send in if let answer = try? await ask(stub, store) { send(answer) } }
                        .cancellable(id: "load"))
            }
            var app = App(
                Store(
                    initialState: [], reducer: Reducer { $0.append($1) }, middleware: [load],
                    clock: clock),
                stubs: stub, moves: ["open", "close"],
                rules: [.always("Nothing after closing") { $0 != ["open", "close", "answer"] }])
            app.allowsUnseenWork = allowingUnseenWork
            return app
        }.explore(depth: 10)
    }

    func ask(by style: Child) -> Ask {
        { stub, store in
            switch style {
            case .asyncLet:
                async let answer = stub.call(0)
                return try await answer
            case .twoAtOnce:
                async let (first, second) = (stub.call(0), stub.call(1))
                async let third = stub.call(2)
                return try await [first, second, third][0]
            case .raceWithClock, .mainActorGroup:
                return try await withThrowingTaskGroup(of: String.self) {
                    [clock = store.clock] group in
                    if style == .raceWithClock {
                        group.addTask { try await stub.call(0) }
                    } else {
                        let work: @MainActor () async throws -> String = { try await stub.call(0) }
                        group.addTask(operation: work)
                    }
                    group.addTask {
                        try await clock.sleep(for: .seconds(5))
                        return "late"
                    }
                    defer { group.cancelAll() }
                    return try await group.next() ?? ""
                }
            case .deepBesideGate:
                async let answer = Relay().ask(stub, depth: 10)
                try await store.clock.sleep(for: .zero)
                return try await answer
            case .throughActor:
                return try await Relay().ask(stub)
            }
        }
    }

    func ask(by style: Unseen) -> Ask {
        let hour = Duration.seconds(3600)
        @Sendable func waitForQueue() async {
            await withCheckedContinuation { continuation in
                DispatchQueue.global().asyncAfter(deadline: .now() + 0.02) { continuation.resume() }
            }
        }
        return { stub, store in
            switch style {
            case .sleep: try await Task.sleep(for: hour)
            case .queue: await waitForQueue()
            case .storedTask: _ = try await Task { try await stub.call(0) }.value
            case .looseTask: Task { try await Task.sleep(for: hour) }
            case .taskBesideGate:
                Task { try await Task.sleep(for: hour) }
                _ = try await stub.call(0)
            case .sleepBesideGate:
                async let _ = Task.sleep(for: hour)
                _ = try await stub.call(0)
            case .queueBesideGate:
                async let _ = waitForQueue()
                _ = try await stub.call(0)
            case .detached:
                Task.detached {
                    try await Task.sleep(for: hour)
                    await store.dispatch("answer")
                }
            case .weakQueue:
                DispatchQueue.main.async { [weak store] in store?.dispatch("answer") }
            case .weakTimer:
                // It is due before any timer that the explorer sets later, so it fires first.
                DispatchQueue.main.asyncAfter(deadline: .now() + .nanoseconds(1)) { [weak store] in
                    store?.dispatch("answer")
                }
            }
            return "other"
        }
    }

    @Test(arguments: Child.allCases)
    func `child tasks are explored: the bug is found, and its fix passes`(style: Child) async {
        let verdict = await explore(ask(by: style)).verdict
        guard case .broken(_, let path) = verdict else {
            Issue.record("The verdict was \(verdict)")
            return
        }
        #expect(path.count == (style == .twoAtOnce ? 5 : 3))
        let fixed = await explore(isFixed: true, ask(by: style))
        #expect(fixed.verdict == .passed && fixed.isComplete)
    }

    @Test(arguments: Unseen.allCases)
    func `work that cannot be seen is never a pass`(style: Unseen) async {
        let result = await explore(ask(by: style))
        #expect(result.verdict.reason != nil && !result.isComplete, "\(result.verdict)")
    }

    @Test func `an app that opts out is waited for, and its search is never complete`() async {
        let result = await explore(allowingUnseenWork: true, isFixed: true, ask(by: .queue))
        #expect(result.verdict == .passed && !result.isComplete)
    }

    func testStore(_ work: @escaping @MainActor (EffectClock) async -> Void) -> TestStore<Int, Int>
    {
        TestStore(
            initialState: 0,
            feature: Feature(reducer: Reducer { _, _ in }) { clock in
                [.before { _, _ in .run { _ in await work(clock) } }]
            },
            timeLimit: .seconds(600))
    }

    @Test func `a child task that cannot park fails a test, whatever the app catches`() async {
        let store = testStore { clock in
            async let child: Void? = try? clock.sleep(for: .seconds(1))
            await child
        }
        let failure = await #expect(throws: TestStoreFailure.self) { try await store.send(0) }
        #expect(failure?.message.contains("tried to wait on the virtual clock") == true)
    }

    @Test func `a test waits for real work, and finish reports a task that is left running`()
        async throws
    {
        var task: Task<Void, any Error>?
        let store = testStore { _ in
            try? await Task.sleep(for: .milliseconds(1))
            task = Task { try await Task.sleep(for: .seconds(3600)) }
        }
        try await store.send(0)
        let failure = await #expect(throws: TestStoreFailure.self) { try await store.finish() }
        #expect(failure?.message.contains("still running") == true)
        task?.cancel()
        _ = await task?.result
        try await store.finish()
    }
}
