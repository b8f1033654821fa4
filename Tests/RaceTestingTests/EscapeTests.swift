import Foundation
import RaceTesting
import Testing

@MainActor
@Suite(.needsRaceTesting)
struct EscapeTests {
    enum Escape: CaseIterable {
        case barrier, barrierItem, barrierBehindBlock, groupNotify, groupWait, itemWait, semaphore
        case source, suspension, inactiveQueue, targetQueue, thread, timer, concurrentPerform
        case condition

        @MainActor func perform() {
            let queue = DispatchQueue(label: "work", attributes: .concurrent)
            switch self {
            case .barrier: queue.async(flags: .barrier) {}
            case .barrierItem:
                queue.async(execute: DispatchWorkItem(flags: .barrier) { @Sendable in })
            case .barrierBehindBlock:
                queue.async {}
                queue.sync(flags: .barrier) {}
            case .groupNotify: DispatchGroup().notify(queue: queue) { @Sendable in }
            case .groupWait:
                let group = DispatchGroup()
                group.enter()
                queue.async { group.leave() }
                group.wait()
            case .itemWait:
                let item = DispatchWorkItem { @Sendable in }
                queue.async(execute: item)
                item.wait()
            case .semaphore:
                let done = DispatchSemaphore(value: 0)
                Task.detached {
                    try await Task.sleep(for: .seconds(1))
                    done.signal()
                }
                done.wait()
            case .source: DispatchSource.makeTimerSource(queue: queue).activate()
            case .suspension:
                queue.suspend()
                queue.resume()
            case .inactiveQueue:
                DispatchQueue(label: "later", attributes: .initiallyInactive).activate()
            case .targetQueue: DispatchQueue(label: "inner", target: queue).async {}
            case .thread: Thread.detachNewThread {}
            case .timer:
                let timer = Timer(timeInterval: 1, repeats: false) { _ in }
                RunLoop.main.add(timer, forMode: .default)
                timer.invalidate()
            case .concurrentPerform: DispatchQueue.concurrentPerform(iterations: 2) { _ in }
            case .condition:
                let condition = NSCondition()
                condition.lock()
                queue.async { condition.withLock { condition.signal() } }
                condition.wait()
                condition.unlock()
            }
        }
    }

    nonisolated static let waits: [Escape] = [.groupWait, .itemWait, .semaphore]

    @Test(arguments: waits)
    func `a wait with no deadline is searched`(wait: Escape) async throws {
        try await expectNoRace { wait.perform() }
    }

    @Test(arguments: Escape.allCases.filter { !waits.contains($0) })
    func `what the search does not model is a refusal`(escape: Escape) async throws {
        let failure = try #require(await findRace { escape.perform() }.failure)
        #expect(failure.isRefusal)
        #expect(failure.reason.hasPrefix("Work escaped"))
    }

    @Test func `a semaphore or a barrier that never has to wait is no escape`() async throws {
        func readAndWrite() {
            let mutex = DispatchSemaphore(value: 1)
            mutex.wait()
            DispatchQueue(label: "cache", attributes: .concurrent).sync(flags: .barrier) {}
            mutex.signal()
        }
        try await expectNoRace { readAndWrite() }
    }
}
