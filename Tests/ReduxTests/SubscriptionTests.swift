import Redux
import Testing

@MainActor
struct SubscriptionTests {
    let store: CounterStore = makeCounter()

    @Test func `subscribers get the current value, then each change, in order`() {
        var log: [String] = []
        let tokens = ["a", "b"].map { name in store.subscribe { log.append("\(name)\($0)") } }
        store.dispatch(.add(1))
        store.dispatch(.add(0))
        #expect(log == ["a0", "b0", "a1", "b1"])
        withExtendedLifetime(tokens) {}
    }

    @Test func `a selected value is compared with the one last received`() {
        var seen: [Int] = []
        let cap = store.subscribe(to: \.self) { [store] in if $0 > 42 { store.dispatch(.set(42)) } }
        let watch = store.subscribe(to: \.self) { seen.append($0) }
        store.dispatch(.add(100))
        #expect(seen == [0, 100, 42])
        withExtendedLifetime((cap, watch)) {}
    }

    @Test func `a selected nil is a value like any other`() {
        var seen: [Int?] = []
        let token = store.subscribe(to: { $0 > 1 ? $0 : nil }, { seen.append($0) })
        store.dispatch(.add(1))
        store.dispatch(.add(1))
        #expect(seen == [nil, 2])
        token.cancel()
    }

    @Test func `a subscriber may dispatch from its first call without being re-entered`() {
        var log: [String] = []
        let token = store.subscribe { [store] count in
            if count == 0 { store.dispatch(.add(1)) }
            log.append("done \(count)")
        }
        #expect(log == ["done 0", "done 1"])
        token.cancel()
    }

    @Test(arguments: [
        ("a", ["a", "b", "c", "b", "c"]), ("b", ["a", "b", "c", "a", "c"]),
        ("c", ["a", "b", "a", "b"]),
    ])
    func `a subscriber removed during a notification is not called again`(
        removed: String, calls: [String]
    ) {
        var log: [String] = []
        @MainActor final class Tokens { var byName: [String: Subscription] = [:] }
        let tokens = Tokens()
        for name in ["a", "b", "c"] {
            tokens.byName[name] = store.subscribe { count in
                if count > 0 { log.append(name) }
                if count == 1, name == "b" { tokens.byName[removed]?.cancel() }
            }
        }
        store.dispatch(.add(1))
        store.dispatch(.add(1))
        #expect(log == calls)
    }

    @Test func `dropping the token ends the subscription`() {
        var seen: [Int] = []
        _ = store.subscribe { seen.append($0) }
        store.dispatch(.add(1))
        #expect(seen == [0])
    }

    @Test func `the stream has every state, and ends with the store`() async {
        func statesOfShortLivedStore() -> AsyncStream<Int> {
            let store = makeCounter()
            defer { [.add(1), .add(0), .add(2)].forEach(store.dispatch) }
            return store.states
        }
        var seen: [Int] = []
        for await state in statesOfShortLivedStore() {
            seen.append(state)
        }
        #expect(seen == [0, 1, 3])
    }
}
