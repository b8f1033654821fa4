import Redux
import Testing

@MainActor
struct DispatchTests {
    @Test func `middleware runs in order, and sees the state before and after`() {
        var log: [String] = []
        func probe(_ name: String) -> Middleware<Int, CounterAction> {
            Middleware { store, action, next in
                log.append("\(name) before \(store.state)")
                next(action)
                log.append("\(name) after \(store.state)")
            }
        }
        makeCounter(probe("a"), probe("b")).dispatch(.add(1))
        #expect(log == ["a before 0", "b before 0", "b after 1", "a after 1"])
    }

    @Test func `middleware can replace or swallow an action`() {
        let store = makeCounter(
            Middleware { _, action, next in
                if case .add(let amount) = action { next(.add(amount * 10)) }
            })
        store.dispatch(.add(2))
        store.dispatch(.set(7))
        #expect(store.state == 20)
    }

    @Test func `short forms keep their place among other middleware`() {
        var log: [String] = []
        func after(_ name: String) -> Middleware<Int, CounterAction> {
            .after { action, old, new in
                log.append("\(name) \(action) \(old) \(new)")
                return .none
            }
        }
        let before = Middleware<Int, CounterAction>.before { action, state in
            log.append("before \(action) \(state)")
            return .none
        }
        let replace = Middleware<Int, CounterAction> { _, _, next in next(.set(9)) }
        makeCounter(after("a"), after("b"), before, replace, after("c")).dispatch(.add(1))
        #expect(log == ["before add(1) 0", "c set(9) 0 9", "b add(1) 0 9", "a add(1) 0 9"])
    }

    @Test func `actions dispatched during a dispatch are queued, first in first out`() {
        let spawn = Middleware<[String], String> { store, action, next in
            if action.count < 3 {
                store.dispatch(action + "a")
                store.dispatch(action + "b")
            }
            next(action)
        }
        let store = Store(initialState: [], reducer: Reducer { $0.append($1) }, middleware: [spawn])
        store.dispatch("x")
        #expect(store.state == ["x", "xa", "xb", "xaa", "xab", "xba", "xbb"])
    }

    @Test func `a long chain of actions keeps the stack flat`() {
        let store = makeCounter(.after { _, _, new in new < 100_000 ? .send(.add(1)) : .none })
        store.dispatch(.add(1))
        #expect(store.state == 100_000)
    }

    @Test func `a batch is no loop, even if each of its actions causes more`() {
        let store = makeCounter(
            Middleware { store, action, next in
                next(action)
                if action == .set(0) {
                    Array(repeating: .add(2), count: 500).forEach(store.dispatch)
                }
                if action == .add(2) { store.dispatch(.add(1)) }
            })
        store.actionLimit = 50
        store.dispatch(.set(0))
        #expect(store.state == 1500)
    }

    @Test func `an endless loop is stopped and reported, and the store goes on`() {
        let store = makeCounter(
            .after { action, _, _ in
                action == .add(1) ? .merge(.send(action), .send(action)) : .none
            })
        var reported: [CounterAction] = []
        store.actionLimit = 50
        store.onEndlessLoop = { [unowned store] action in
            reported.append(action)
            store.run(.send(action))
        }
        store.dispatch(.add(1))
        // The first eight rounds of doubling could be a batch.
        #expect(store.state == 511 + 50)
        #expect(reported == [.add(1)])
        #expect(store.runningEffects.isEmpty)
        store.dispatch(.set(0))
        #expect(store.state == 0)
    }

    @Test func `a thousand tasks that each dispatch an increment give a thousand`() async {
        let store = makeCounter()
        await withDiscardingTaskGroup { group in
            for _ in 0..<1000 {
                group.addTask { await store.dispatch(.add(1)) }
            }
        }
        #expect(store.state == 1000)
    }

    @Test func `the logger describes each action with its secrets masked`() {
        enum Action { case typed(password: Secret) }
        var lines: [String] = []
        let store = Store<Int, Action>(
            initialState: 0, reducer: Reducer { _, _ in },
            middleware: [.logger { lines.append($0) }])
        store.dispatch(.typed(password: "hunter2"))
        #expect(lines == [#"typed(password: "********")"#])
    }

    @Test func `events reach their sink only when an action maps to one`() {
        var events: [String] = []
        let store = makeCounter(
            .events(
                { _, old, new in old < 3 && new >= 3 ? "reached \(new)" : nil },
                to: { events.append($0) }))
        for _ in 0..<3 {
            store.dispatch(.add(2))
        }
        #expect(events == ["reached 4"])
    }

    #if DEBUG
        @Test func `a debug build catches a read of the state in the middle of a write`() async {
            let result = await #expect(
                processExitsWith: .failure, observing: [\.standardErrorContent]
            ) {
                await MainActor.run {
                    final class Snoop {
                        var read: @MainActor () -> Void = {}
                        deinit { MainActor.assumeIsolated(read) }
                    }
                    let store = Store<Snoop?, Void>(
                        initialState: Snoop(), reducer: Reducer { state, _ in state = nil })
                    store.state?.read = { _ = store.state }
                    store.dispatch(())
                }
            }
            let errors = String(decoding: result?.standardErrorContent ?? [], as: UTF8.self)
            #expect(errors.contains("Simultaneous accesses"))
        }
    #endif
}
