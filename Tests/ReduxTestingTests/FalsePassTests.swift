import Redux
import ReduxTesting
import Testing

/// Searches and test stores that have not seen enough must not pass.
@MainActor
struct FalsePassTests {
    let counter = Explorer { clock in
        StubbedApp(
            Store(
                initialState: 0, reducer: Reducer<Int, String> { count, _ in count += 1 },
                clock: clock),
            moves: ["tap"], rules: [.always("In range") { $0 < 256 }])
    }

    @Test func `a search of any length passes at a limit only if it was given that limit`() async {
        #expect(
            "\(await counter.explore(faults: 1).verdict)".hasPrefix("Stuck: The search did not end")
        )
        #expect(await counter.explore(faults: 1, depth: 5).verdict == .passed)
        #expect(await counter.explore(faults: 1, stateLimit: 5).verdict == .passed)
    }

    @Test func `a cancelled search is no pass`() async {
        let search = Task { await counter.explore(depth: 3).verdict }
        search.cancel()
        #expect(await search.value == .stuck(reason: "The search was cancelled.", path: []))
    }

    @Test(arguments: [true, false])
    func `a stub's own memory must be declared`(isDeclared: Bool) async {
        let result = await Explorer { clock in
            var saved = ""
            let server = Stub<String, String>("server") { request in
                if request == "load" { return saved }
                saved = request
                return ""
            }
            let sender = Middleware<String, String>.after { action, old, _ in
                guard old.hasPrefix("got"), !action.hasPrefix("got") else { return .none }
                return .run { send in try? await send("got " + server.call(action)) }
            }
            let reducer = Reducer<String, String> {
                if $1.hasPrefix("got") || $0.hasPrefix("got") { $0 = $1 }
            }
            return StubbedApp(
                Store(initialState: "got ", reducer: reducer, middleware: [sender], clock: clock),
                stubs: server,
                moves: ["a", "b", "load"], rules: [.always("Never b") { $0 != "got b" }],
                memory: { isDeclared ? saved : "" })
        }.explore(faults: 1)
        #expect(
            "\(result)".hasPrefix(isDeclared ? "Broken in 4 steps" : #"Stuck: The stub "server""#))
    }

    /// The state counts to 300, so the search outgrows its first pass before the rule reads the count.
    @Test(arguments: [true, false])
    func `a large search counts requests only if something reads the count`(isRead: Bool) async {
        let result = await Explorer(timeLimit: .seconds(600)) { clock in
            let server = Stub<Int, Int>("server") { $0 }
            let sender = Middleware<Int, Int>.after { action, _, _ in
                action == 0 ? .run { _ in _ = try? await server.call(0) } : .none
            }
            let reducer = Reducer<Int, Int> { $0 = min($0 + $1, 300) }
            return StubbedApp(
                Store(initialState: 0, reducer: reducer, middleware: [sender], clock: clock),
                stubs: server, moves: [0, 1, 2],
                rules: [.always("Few") { $0 < 300 || !isRead || server.requestCount < 3 }])
        }.explore(faults: 0)
        #expect(
            "\(result)".hasPrefix(
                isRead ? "Broken in 155 steps" : "Every rule holds.\nCovered 602 states"))
    }

    final class Box: Equatable {
        var count = 0

        static func == (left: Box, right: Box) -> Bool { left.count == right.count }
    }

    @Test(arguments: [(1, 99), (1, nil), (0, 99)] as [(Int, Int?)])
    func `a change inside an object fails a test store`(added: Int, expected: Int?) async {
        let store = TestStore(
            initialState: [Box()], reducer: Reducer<[Box], Int> { $0[0].count += $1 })
        let failure = await #expect(throws: TestStoreFailure.self) {
            try await store.send(added) { state in expected.map { state[0].count = $0 } }
        }
        #expect(failure?.message.contains("changed in place") == true)
    }
}
