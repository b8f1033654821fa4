import Foundation
import RaceTesting
import Synchronization
import Testing

/// Preemption at locks is the default, so it must find races and fail no correct code.
@MainActor
@Suite(.needsRaceTesting)
struct LockTests {
    final class Guarded: @unchecked Sendable {
        let mutex = Mutex(())
        let semaphore = DispatchSemaphore(value: 1)
        let outer = NSLock()
        let inner = NSLock()
        let queue = DispatchQueue(label: "guarded")
        var isInside = false

        /// Reaches preemption points, and traps if it is entered twice.
        func work() {
            precondition(!isInside)
            isInside = true
            Task {}.cancel()
            inner.withLock {}
            isInside = false
        }
    }

    enum Exclusion: CaseIterable {
        case mutex, semaphore, triedLock, queue

        func enter(_ guarded: Guarded) {
            switch self {
            case .mutex:
                guarded.mutex.withLock { _ in guarded.work() }
            case .semaphore:
                guarded.semaphore.wait()
                guarded.work()
                guarded.semaphore.signal()
            case .triedLock:
                if !guarded.outer.try() { guarded.outer.lock() }
                guarded.work()
                guarded.outer.unlock()
            case .queue:
                guarded.queue.async { guarded.work() }
                guarded.queue.sync { guarded.work() }
            }
        }
    }

    @Test(arguments: Exclusion.allCases)
    func `a holder keeps the others out, and the search is not exhaustive`(exclusion: Exclusion)
        async
    {
        let report = await findRace(RaceOptions(schedules: 300)) {
            let guarded = Guarded()
            for _ in 1...2 { DispatchQueue.global().async { exclusion.enter(guarded) } }
            await untilIdle()
        }
        #expect(report.failure == nil, "\(report)")
        #expect(!report.isExhaustive)
        #expect(report.description.contains("Not tried: a switch at a `Mutex`"))
    }

    final class Counter: @unchecked Sendable {
        @TaskLocal static var step = 1
        var mutex = pthread_mutex_t()
        var count = 0

        func add() {
            pthread_mutex_lock(&mutex)
            count += Self.step
            pthread_mutex_unlock(&mutex)
        }
    }

    @Test func `a job sees neither the accesses nor the task of the one that it interrupts`()
        async throws
    {
        try await expectNoRace {
            let counter = Counter()
            DispatchQueue.global().async { counter.add() }
            Counter.$step.withValue(10) { counter.add() }
            await untilIdle()
            try require(counter.count == 11, "each adds its own step")
        }
    }

    @Test func `a mutex that the stack does not show ends only that run`() async throws {
        try await expectNoRace {
            let guarded = Guarded()
            for _ in 1...2 {
                DispatchQueue.global().async {
                    guarded.mutex._unsafeLock()
                    guarded.inner.withLock {}
                    guarded.mutex._unsafeUnlock()
                }
            }
            await untilIdle()
        }
    }

    @Test func `a task that is started under a mutex can be interrupted`() async {
        let report = await findRace {
            let session = LockedSession()
            Mutex(()).withLock { _ in
                for _ in 1...2 { Task.detached { session.refreshOnce(isFixed: false) } }
            }
            await untilIdle()
            try require(session.refreshes == 1, "one refresh")
        }
        #expect(report.failure?.reason.hasSuffix("one refresh") == true)
    }

    @Test func `the main queue is not interrupted by a block that waits for it`() async throws {
        try await expectNoRace {
            let guarded = Guarded()
            DispatchQueue.global().async { DispatchQueue.main.sync { guarded.work() } }
            guarded.work()
            await untilIdle()
        }
    }

    @Test(arguments: [false, true])
    func `two lock orders fail only if they can meet`(waitsForFirst: Bool) async {
        let report = await findRace {
            let (left, right) = (NSLock(), NSLock())
            let first = Task.detached { left.withLock { right.withLock {} } }
            if waitsForFirst { await first.value }
            await Task.detached { right.withLock { left.withLock {} } }.value
        }
        #expect((report.failure == nil) == waitsForFirst)
    }

    @Test func `a lock order that waits for the other's flag is no deadlock`() async throws {
        try await expectNoRace {
            let (left, right) = (NSLock(), NSLock())
            let reason = Reason()
            async let first: Void = {
                left.withLock { right.withLock {} }
                reason.text.withLock { $0 = "done" }
            }()
            async let second: Void = {
                if reason.text.withLock({ $0 == "done" }) { right.withLock { left.withLock {} } }
            }()
            _ = await (first, second)
        }
    }

    @Test(arguments: [false, true])
    func `a lock order that depends on a flag fails only if it can come first`(isSetAtFirst: Bool)
        async
    {
        let report = await findRace {
            let guarded = Guarded()
            guarded.isInside = isSetAtFirst
            DispatchQueue.global().async {
                guarded.outer.withLock { guarded.inner.withLock { guarded.isInside.toggle() } }
            }
            DispatchQueue.global().async {
                guarded.inner.withLock { if guarded.isInside { guarded.outer.withLock {} } }
            }
            await untilIdle()
        }
        #expect((report.failure != nil) == isSetAtFirst, "\(report)")
    }

    @Test func `two lock orders on two serial queues can meet`() async {
        let report = await findRace {
            let (left, right) = (NSLock(), NSLock())
            DispatchQueue(label: "one").async { left.withLock { right.withLock {} } }
            DispatchQueue(label: "two").async { right.withLock { left.withLock {} } }
            await untilIdle()
        }
        #expect(report.failure?.reason.contains("deadlocks") == true)
    }
}
