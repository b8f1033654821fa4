import Foundation
import RaceTesting
import Synchronization
import Testing

/// Each job has a thread of its own, so code that relies on threads is judged as it really behaves.
@MainActor
@Suite(.needsRaceTesting)
struct ThreadTests {
    final class Shared: @unchecked Sendable {
        let locks = [NSLock(), NSLock(), NSLock()]
        let mutex = Mutex(0)
        let isBusy = Atomic(false)
        var values: [Int] = []

        func append(_ value: @autoclosure () -> Int) {
            locks[0].withLock { values.append(value()) }
        }
    }

    /// Runs `work` for 0, 1 and so on, each in a task.
    static func concurrently(_ count: Int = 2, _ work: @escaping @Sendable (Shared, Int) -> Void)
        async -> Shared
    {
        let shared = Shared()
        await withDiscardingTaskGroup { group in
            for index in 0..<count { group.addTask { work(shared, index) } }
        }
        return shared
    }

    @Test func `a job keeps its thread-locals, and only the main actor's is on its thread`()
        async throws
    {
        try await expectNoRace {
            let mainThread = UInt(pthread_self())
            let shared = await Self.concurrently { shared, index in
                Thread.current.threadDictionary["index"] = index
                shared.append(
                    UInt(pthread_self()) == mainThread
                        ? -1 : Thread.current.threadDictionary["index"] as? Int ?? -1)
            }
            try require(shared.values.sorted() == [0, 1], "each has its own")
        }
    }

    @Test func `a spin lock that yields, and a Mutex, are not entered twice`() async throws {
        try await expectNoRace {
            let shared = await Self.concurrently { shared, index in
                while shared.isBusy.exchange(true, ordering: .acquiring) { sched_yield() }
                for _ in 0..<2 { shared.append(index) }
                shared.isBusy.store(false, ordering: .releasing)
                shared.mutex.withLock { $0 = $0 + shared.locks[1].withLock { 1 } }
            }
            try require(shared.values[0] == shared.values[1], "one at a time")
            try require(shared.mutex.withLock { $0 } == 2, "both count")
        }
    }

    @Test func `two jobs can take turns at a lock more than once`() async {
        let report = await findRace {
            let shared = await Self.concurrently { shared, index in
                for _ in 0..<2 { shared.append(index) }
            }
            try require(shared.values != [0, 1, 0, 1], "no turns")
        }
        #expect(report.failure?.isRefusal == false)
    }

    @Test func `a cycle of three locks is a deadlock`() async {
        let report = await findRace {
            _ = await Self.concurrently(3) { shared, index in
                shared.locks[index].withLock { shared.locks[(index + 1) % 3].withLock {} }
            }
        }
        #expect(report.failure?.reason.contains("deadlocks") == true)
    }

    @Test func `a search is exhaustive only if no two jobs could run at once`() async {
        #expect(await !findRace { _ = await Self.concurrently { _, _ in } }.isExhaustive)
        let report = await findRace {
            _ = choose(1, 2)
            try await Task.sleep(for: .seconds(1))
        }
        #expect(report.isExhaustive, "\(report)")
    }

    @Test(arguments: [true, false])
    func `a wait that nothing ends is a deadlock only if the scenario needs it`(isNeeded: Bool)
        async
    {
        let report = await findRace {
            let semaphore = DispatchSemaphore(value: 0)
            let wait = { @Sendable in while true { semaphore.wait() } }
            let task = Task.detached { wait() }
            if isNeeded { await task.value } else { await untilIdle() }
        }
        #expect(report.failure?.isRefusal == !isNeeded)
    }
}
