import Testing

@testable import Redux

@MainActor
struct EffectTests {
    struct Broken: Error {}

    let store: Store<[String], String> = makeLog()
    var clock: EffectClock { store.clock }

    @Test func `effects send now, later and several times`() async {
        store.run(
            .merge(
                .send("late", after: .seconds(2)),
                .run { [clock] send in
                    send("first")
                    try? await clock.sleep(for: .seconds(1))
                    send("second")
                },
                .send("now")))
        #expect(store.state == ["now"])
        await clock.advance(by: .seconds(1))
        #expect(store.state == ["now", "first", "second"])
        await clock.advance(by: .seconds(1))
        #expect(store.state == ["now", "first", "second", "late"])
    }

    @Test func `an effect cancelled before it starts never runs`() async {
        var hasRun = false
        store.run(.run { _ in hasRun = true }.cancellable(id: "work"))
        store.run(.cancel("work"))
        await clock.settle()
        #expect(!hasRun)
    }

    @Test func `an effect that ignores cancellation never delivers`() async {
        var reachedEnd = false
        let stubborn = Effect<String>.run { [clock] send in
            try? await clock.sleep(for: .seconds(1))
            send("too late")
            reachedEnd = true
        }
        store.run(stubborn.cancellable(id: "work"))
        await clock.settle()
        store.run(.cancel("work"))
        await clock.settle()
        #expect(reachedEnd)
        #expect(store.state.isEmpty)
    }

    @Test func `a queued action is dropped if its effect is cancelled first`() {
        let store = makeCounter(
            .after { action, _, _ in
                switch action {
                case .set(1): .merge(.send(.set(2)), .send(.set(3)).cancellable(id: "third"))
                case .set(2): .cancel("third")
                default: .none
                }
            })
        store.dispatch(.set(1))
        #expect(store.state == 2)
    }

    @Test func `the first part of an effect can cancel the rest, outside a dispatch too`() async {
        let store = makeCounter(.after { action, _, _ in action == .set(1) ? .cancel("x") : .none })
        store.run(
            .merge(.send(.set(1)), .send(.set(2)), .send(.set(3), after: .zero)).cancellable(
                id: "x"))
        await store.clock.advance(by: .seconds(1))
        #expect(store.state == 1)
    }

    @Test func `a listener holds up neither time nor other effects`() async {
        let (events, feed) = AsyncStream<String>.makeStream()
        let listener = Effect<String>.listen { [clock] send in
            for await event in events {
                try? await clock.sleep(for: .seconds(1))
                send(event)
            }
        }
        store.run(.merge(listener.cancellable(id: "x"), .run { send in send("other") }))
        feed.yield("heard")
        await clock.advance(by: .seconds(1))
        store.run(.cancel("x"))
        feed.yield("unheard")
        await clock.advance(by: .seconds(1))
        #expect(store.state == ["other", "heard"] && store.effects.isEmpty)
    }

    @Test func `only a virtual clock keeps background work on the main thread`() async {
        @concurrent func place() async -> String { System.isOnMainQueue ? "main" : "background" }
        let real = makeLog(clock: .real())
        for store in [store, real] {
            store.run(.run { send in await send(place()) })
            await store.clock.settle()
        }
        #expect(store.state + real.state == ["main", "background"])
    }

    @Test func `a store that is dropped on another thread cancels its effects`() async {
        let (cancellations, feed) = AsyncStream<Void>.makeStream()
        await Task.detached { [clock] in
            let store = await makeLog(clock: clock)
            await MainActor.run {
                store.run(
                    .run { _ in
                        try? await clock.sleep(for: .seconds(1))
                        feed.yield()
                    })
            }
            await clock.settle()
            withExtendedLifetime(store) {}
        }.value
        _ = await cancellations.first { @Sendable _ in true }
        #expect(clock.pendingTimers.isEmpty && clock.now == .zero)
    }

    @Test func `starting under a live id replaces all of the old effect`() async {
        store.run(
            .merge(.send("a", after: .seconds(1)), .send("b", after: .seconds(2))).cancellable(
                id: "x"))
        store.run(.send("c", after: .seconds(3)).cancellable(id: "x"))
        await clock.advance(by: .seconds(5))
        #expect(store.state == ["c"])
    }

    @Test func `ids belong to one store`() async {
        let other = makeLog(clock: clock)
        store.run(.send("kept", after: .seconds(1)).cancellable(id: "x"))
        other.run(.cancel("x"))
        await clock.advance(by: .seconds(1))
        #expect(store.state == ["kept"])
    }

    @Test func `a finished effect leaves nothing behind`() async {
        final class Payload {}
        weak var captured: Payload?
        do {
            let payload = Payload()
            captured = payload
            let work = Effect<String>.run(timeout: .seconds(9)) { send in
                send("\(type(of: payload))")
            }
            store.run(
                .merge(work, .send("now"), .send("later", after: .seconds(1))).cancellable(id: "x"))
        }
        await clock.advance(by: .seconds(1))
        #expect(store.state == ["now", "Payload", "later"])
        #expect(store.effects.isEmpty)
        #expect(clock.pendingTimers.isEmpty)
        #expect(captured == nil)
    }

    @Test func `a thrown error becomes an action, but cancellation does not`() async {
        store.run(
            .run { _ in
                throw Broken()
            } catch: {
                "\(type(of: $0))"
            })
        store.run(
            .run { [clock] _ in
                try await clock.sleep(for: .seconds(1))
            } catch: { _ in
                "cancelled"
            }.cancellable(id: "x"))
        await clock.settle()
        store.run(.cancel("x"))
        await clock.advance(by: .seconds(2))
        #expect(store.state == ["Broken"])
    }

    @Test func `work that outlasts its time-out is cancelled and fails once`() async {
        store.run(
            .run(timeout: .seconds(5)) { [clock] send in
                try await clock.sleep(for: .seconds(6))
                send("answer")
            } catch: {
                "\($0)"
            })
        await clock.advance(by: .milliseconds(4999))
        #expect(store.state.isEmpty)
        await clock.advance(by: .seconds(10))
        #expect(store.state == ["timedOut"])
    }

    @Test func `dropping the last reference frees the store and cancels its effects`() async {
        var error: (any Error)?
        weak var freed: CounterStore?
        do {
            let counter = makeCounter(clock: clock)
            freed = counter
            counter.run(.send(.add(1), after: .seconds(1)))
            counter.run(
                .run { [clock] _ in
                    do { try await clock.sleep(for: .seconds(1)) } catch let thrown {
                        error = thrown
                    }
                })
            await clock.settle()
        }
        await clock.settle()
        #expect(freed == nil)
        #expect(error is CancellationError)
        #expect(clock.pendingTimers.isEmpty)
    }
}
