import Foundation
import RaceTesting
import Synchronization
import Testing

@MainActor
@Suite(.needsRaceTesting)
struct QueueTests {
    final class Log: Sendable {
        let text = Mutex("")
        func add(_ letter: String) { text.withLock { $0 += letter } }
    }

    /// Returns each text that the scenario can leave in its log within a minute.
    func orders(
        _ options: RaceOptions = RaceOptions(),
        _ scenario: @escaping @MainActor (Log) async throws -> Void
    ) async -> [String] {
        var texts: Set<String> = []
        let report = await findRace(options) {
            let log = Log()
            try await scenario(log)
            try await Task.sleep(for: .seconds(60))
            texts.insert(log.text.withLock { $0 })
        }
        #expect(report.failure == nil, "\(report)")
        return texts.sorted()
    }

    @Test(
        arguments: [
            (DispatchQueue(label: "serial"), ["ab"]), (.main, ["ab"]), (.global(), ["ab", "ba"]),
            (DispatchQueue(label: "concurrent", attributes: .concurrent), ["ab", "ba"]),
        ])
    func `only a serial queue keeps its order`(queue: DispatchQueue, expected: [String]) async {
        let texts = await orders { log in
            queue.async { log.add("a") }
            queue.async(qos: .userInitiated) { log.add("b") }
        }
        #expect(texts == expected)
    }

    @Test func `the main queue is the main actor`() async {
        let texts = await orders { log in
            Task { log.add("a") }
            DispatchQueue.main.async { MainActor.assumeIsolated { log.add("b") } }
            Task { log.add("c") }
        }
        #expect(texts == ["abc"])
    }

    @Test func `asyncAfter is a virtual timer, on either clock`() async {
        let texts = await orders { log in
            let start = Date()
            let stamp: @Sendable () -> Void = { log.add("\(Date().timeIntervalSince(start)) ") }
            DispatchQueue.main.asyncAfter(deadline: .now() + 30, execute: stamp)
            DispatchQueue.global().asyncAfter(wallDeadline: .now() + 10, execute: stamp)
            DispatchQueue.global().asyncAfter(deadline: .distantFuture, execute: stamp)
            try await Task.sleep(for: .seconds(20))
            stamp()
        }
        #expect(texts == ["10.0 20.0 30.0 "])
    }

    @Test(arguments: [(1, [""]), (2, ["", "a"]), (3, ["a"])])
    func `a work item runs unless it is cancelled first`(delay: Int, expected: [String]) async {
        let texts = await orders { log in
            let item = DispatchWorkItem { @Sendable in log.add("a") }
            DispatchQueue(label: "work").asyncAfter(deadline: .now() + 2, execute: item)
            try await Task.sleep(for: .seconds(delay))
            item.cancel()
        }
        #expect(texts == expected)
    }

    @Test func `sync waits for the blocks before it, and for no later one`() async {
        let texts = await orders(RaceOptions(preemptsAtLocks: false)) { log in
            let queue = DispatchQueue(label: "work")
            queue.async {
                log.add("a")
                queue.async { log.add("c") }
            }
            queue.sync { log.add("b") }
        }
        #expect(texts == ["abc"])
    }

    @Test func `sync on the main queue waits for the main actor`() async {
        let texts = await orders(RaceOptions(preemptsAtLocks: false)) { log in
            Task { log.add("a") }
            DispatchQueue.global().async { DispatchQueue.main.sync { log.add("b") } }
        }
        #expect(texts == ["ab"])
    }

    @Test func `a block knows its queue`() async {
        let texts = await orders { log in
            let key = DispatchSpecificKey<String>()
            let queue = DispatchQueue(label: "work")
            queue.setSpecific(key: key, value: "a")
            queue.async {
                dispatchPrecondition(condition: .onQueue(queue))
                dispatchPrecondition(condition: .notOnQueue(.main))
                log.add(DispatchQueue.getSpecific(key: key) ?? "")
            }
        }
        #expect(texts == ["a"])
    }

    @Test func `an operation queue is scheduled through its Dispatch queue`() async {
        let texts = await orders(RaceOptions(preemptsAtLocks: false)) { log in
            let queue = OperationQueue()
            queue.maxConcurrentOperationCount = 2
            for letter in ["a", "b"] { queue.addOperation { log.add(letter) } }
        }
        #expect(texts == ["ab", "ba"])
    }

    @Test func `an actor may have a queue as its executor`() async {
        let texts = await orders { log in
            let counter = QueueCounter()
            async let first: Void = log.add("\(counter.next())")
            async let second: Void = log.add("\(counter.next())")
            _ = await (first, second)
            // This task is still asleep on the actor when the scenario ends.
            await counter.startTimer()
        }
        #expect(texts == ["12", "21"])
    }

    @Test func `a block that schedules itself for ever ends with the scenario`() async {
        let count = Atomic(0)
        @Sendable func poll() {
            count.add(1, ordering: .relaxed)
            DispatchQueue.global().asyncAfter(deadline: .now() + 1, execute: poll)
        }
        let report = await findRace { poll() }
        #expect(report.isExhaustive)
        #expect(count.load(ordering: .relaxed) < 10)
    }

    @Test(arguments: 0..<3)
    func `a sync that can never run is a deadlock`(way: Int) async throws {
        let report = await findRace {
            let queue = DispatchQueue(label: "work")
            let lock = NSLock()
            switch way {
            case 0: queue.sync { queue.sync {} }
            case 1:
                queue.async { DispatchQueue.main.sync {} }
                queue.sync {}
            default:
                queue.async { lock.withLock {} }
                lock.withLock { queue.sync {} }
            }
        }
        let failure = try #require(report.failure)
        #expect(failure.reason.contains("deadlocks"))
        #expect(!failure.isRefusal)
    }

    @Test(arguments: [DispatchQueue.Attributes(), .concurrent].map(\.rawValue))
    func `a job is not preempted inside sync`(attributes: UInt64) async throws {
        try await expectNoRace {
            let queue = DispatchQueue(label: "work", attributes: .init(rawValue: attributes))
            let lock = NSLock()
            async let read: Void = queue.sync { lock.withLock {} }
            async let write: Void = queue.sync(flags: .barrier) { lock.withLock {} }
            _ = await (read, write)
        }
    }

    @Test func `a new lock does not inherit the order of an old one at its address`() async throws {
        try await expectNoRace {
            let shared = NSLock()
            await Task.detached { shared.withLock { NSLock().withLock {} } }.value
            await Task.detached { NSLock().withLock { shared.withLock {} } }.value
        }
    }
}
