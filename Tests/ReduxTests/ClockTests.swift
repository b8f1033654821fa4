import Redux
import Testing

@MainActor
struct ClockTests {
    @Test func `timers fire by due time, then in the order they were set, each at its own time`()
        async
    {
        let store = makeLog(clock: .virtual(startingAt: .seconds(100)))
        var times: [Duration] = []
        let token = store.subscribe { _ in times.append(store.clock.now) }
        for (name, delay) in [("c", 2), ("a", 1), ("b", 1)] {
            store.run(.send(name, after: .seconds(delay)))
        }
        await store.clock.advance(by: .seconds(5))
        #expect(store.state == ["a", "b", "c"])
        #expect(times == [100, 101, 101, 102].map { .seconds($0) })
        #expect(store.clock.now == .seconds(105))
        token.cancel()
    }

    @Test func `many timers keep that order, whichever are cancelled`() async {
        let store = makeLog()
        let delays = (0..<500).map { $0 * 7919 % 61 }
        for (index, delay) in delays.enumerated() {
            store.run(
                .send("\(index)", after: .seconds(delay)).cancellable(
                    id: "\(index % 5 == 0 ? -1 : index)"))
        }
        store.run(.cancel("-1"))
        await store.clock.advance(by: .seconds(61))
        let kept = delays.indices.filter { $0 % 5 != 0 }.sorted {
            (delays[$0], $0) < (delays[$1], $1)
        }
        #expect(store.state == kept.map(String.init))
    }

    @Test func `effects that leave the main actor still finish in order`() async {
        for _ in 0..<20 {
            let store = makeLog()
            for (name, work) in [("slow", 20_000), ("medium", 200), ("fast", 1)] {
                store.run(
                    .run { send in
                        _ = await Task.detached { (0..<work).reduce(0, &+) }.value
                        send(name)
                    })
            }
            await store.clock.settle()
            #expect(store.state == ["slow", "medium", "fast"])
        }
    }

    @Test func `a parked effect counts as settled until its gate opens`() async {
        let store = makeLog()
        var gate: Gate<String>?
        store.run(
            .run { send in
                try await send(store.clock.park { gate = $0 })
            } catch: {
                "\($0)"
            })
        await store.clock.settle()
        #expect(gate?.isAwaited == true)
        gate?.open(with: .success("answer"))
        gate?.open(with: .success("again"))
        await store.clock.settle()
        #expect(store.state == ["answer"])
    }

    @Test func `parking in a child task is refused`() async {
        let store = makeLog()
        store.run(
            .run { [clock = store.clock] _ in
                async let child: Void = clock.sleep(for: .seconds(1))
                try await child
            } catch: {
                "\($0)"
            })
        await store.clock.settle()
        #expect(store.state == ["parkedInChildTask"])
    }

    @Test func `a task that a subscriber starts during an effect may sleep`() async {
        let store = makeLog()
        var sleeper: Task<Void, any Error>?
        let token = store.subscribe { log in
            if !log.isEmpty { sleeper = Task { try await store.clock.sleep(for: .seconds(1)) } }
        }
        store.run(
            .run { send in
                send("first")
                await Task {}.value
            })
        await store.clock.settle()
        #expect(store.clock.pendingTimers.map(\.delay) == [.seconds(1)])
        sleeper?.cancel()
        token.cancel()
    }

    @Test func `a real clock fires by itself, and can skip ahead`() async {
        let store = makeLog(clock: .real())
        let start = store.clock.now
        store.run(
            .merge(.send("hour", after: .seconds(3600)), .send("soon", after: .milliseconds(1))))
        _ = await store.states.first { @Sendable in !$0.isEmpty }
        #expect(store.state == ["soon"])
        await store.clock.advance(by: .seconds(3600))
        #expect(store.state == ["soon", "hour"])
        #expect(store.clock.now >= start + .seconds(3600))
    }

    @Test func `a task outside any effect can sleep, and be cancelled`() async {
        let clock = EffectClock.real()
        let sleeper = Task { try await clock.sleep(for: .seconds(3600)) }
        try? await clock.sleep(for: .zero)
        sleeper.cancel()
        await #expect(throws: CancellationError.self) { try await sleeper.value }
        #expect(clock.pendingTimers.isEmpty)
    }

    @Test(arguments: [true, false])
    func `cancelling a wait for the clock ends that wait, and no other`(advances: Bool) async {
        let store = makeLog()
        let (starts, didStart) = AsyncStream<Void>.makeStream()
        let (releases, release) = AsyncStream<Void>.makeStream()
        store.run(
            .run { send in
                didStart.yield()
                await releases.first { @Sendable in true }
                send("done")
            })
        let patient = Task {
            await store.clock.settle()
            return store.state
        }
        let impatient = Task {
            await advances ? store.clock.advance(by: .seconds(1)) : store.clock.settle()
        }
        await starts.first { @Sendable in true }
        impatient.cancel()
        await impatient.value
        #expect(store.clock.now == .zero)
        release.yield()
        #expect(await patient.value == ["done"])
    }

    /// Skipping fires no timer, so to the clock it is just like a process that was stopped.
    @Test(arguments: [true, false])
    func `time during which the process was stopped is no part of a time-out`(isAnswered: Bool)
        async
    {
        let store = makeLog(clock: .real())
        let hour = Duration.seconds(3600)
        var gate: Gate<String>?
        store.run(
            .run(timeout: hour * 15) { send in
                try await send(store.clock.park { gate = $0 })
            } catch: {
                "\($0)"
            })
        await store.clock.advance(by: hour * 5)
        store.clock.skip(to: store.clock.now + hour * 100)
        await store.clock.advance(by: hour * 9)
        #expect(store.state.isEmpty)
        if isAnswered { gate?.open(with: .success("answer")) }
        await store.clock.advance(by: hour * 5)
        #expect(store.state == [isAnswered ? "answer" : "timedOut"])
    }

    @Test(arguments: [true, false])
    func `a clock that may become real does so for work that it cannot see`(isChild: Bool) async {
        let store = makeLog(clock: .virtual())
        store.clock.mayBecomeReal = true
        store.run(
            .run(timeout: .milliseconds(1)) { _ in
                if isChild {
                    async let child: Void = store.clock.sleep(for: .seconds(9999))
                    try await child
                } else {
                    try await Task.sleep(for: .seconds(9999))
                }
            } catch: {
                "\($0)"
            })
        await store.clock.settle()
        #expect(store.state == ["timedOut"])
    }
}
