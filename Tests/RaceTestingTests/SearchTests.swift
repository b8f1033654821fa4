import Foundation
import Synchronization
import Testing

@testable import RaceTesting

@MainActor
@Suite(.needsRaceTesting)
struct SearchTests {
    actor Log {
        private(set) var text = ""
        func add(_ letter: String) { text += letter }
    }

    /// Each text that the scenario can leave in its log.
    func orders(
        _ options: RaceOptions = RaceOptions(),
        _ scenario: @escaping @MainActor (Log) async throws -> Void
    ) async -> Set<String> {
        var texts: Set<String> = []
        let report = await findRace(options) {
            let log = Log()
            try await scenario(log)
            await untilIdle()
            await texts.insert(log.text)
        }
        #expect(report.failure == nil, "\(report)")
        return texts
    }

    @Test func `every order of two tasks is reached`() async {
        let texts = await orders(RaceOptions(schedules: 100_000)) { log in
            for letter in ["a", "b"] {
                Task.detached {
                    await log.add(letter)
                    await Task.yield()
                    await log.add(letter)
                }
            }
        }
        #expect(texts == ["aabb", "abab", "abba", "baab", "baba", "bbaa"])
    }

    @Test func `the main actor's jobs keep their order, and so do timers`() async {
        #expect(
            await orders { log in for letter in ["a", "b"] { Task { await log.add(letter) } } } == [
                "ab"
            ])
        let sleepers: @MainActor (Log) async throws -> Void = { log in
            async let late: Void = {
                try await Task.sleep(for: .seconds(2))
                await log.add("2")
            }()
            try await Task.sleep(for: .seconds(1))
            await log.add("1")
            try await late
        }
        #expect(await orders(RaceOptions(), sleepers) == ["12"])
        #expect(await orders(RaceOptions(racesTimers: true), sleepers) == ["12", "21"])
    }

    @Test func `time is virtual inside, and real outside`() async throws {
        let before = Date()
        try await expectNoRace {
            let date = Date()
            let instant = ContinuousClock.now
            try await Task.sleep(for: .seconds(86400))
            try require(
                Date().timeIntervalSince(date) == 86400 && .now - instant == .seconds(86400),
                "a day")
        }
        #expect(Date().timeIntervalSince(before) < 86400)
    }

    @Test func `a sleep with a tolerance, or without end, is virtual and can be cancelled`()
        async throws
    {
        try await expectNoRace {
            let start = ContinuousClock.now
            let sleepers = [Duration.seconds(60), .seconds(Int64.max / 4)].map { delay in
                Task { try await Task.sleep(for: delay, tolerance: .seconds(1)) }
            }
            try await Task.sleep(for: .seconds(5), tolerance: .seconds(1))
            for sleeper in sleepers { sleeper.cancel() }
            for sleeper in sleepers { _ = await sleeper.result }
            try require(.now - start == .seconds(5), "five seconds")
        }
    }

    /// Fails only if the first task is interrupted once, late, by the whole of the second.
    func deepRace() async throws {
        let log = Log()
        await withDiscardingTaskGroup { group in
            for letter in ["a", "b"] {
                group.addTask {
                    for _ in 0..<6 {
                        await log.add(letter)
                        await Task.yield()
                    }
                }
            }
        }
        try await require(log.text != "aaabbbbbbaaa", "another order")
    }

    @Test func `random ranks find what lies beyond the systematic search, the same way each time`()
        async throws
    {
        var reports: [RaceReport] = []
        for _ in 0..<2 { await reports.append(findRace(RaceOptions(schedules: 4000), deepRace)) }
        #expect(reports[0].description == reports[1].description)
        let tasks = try #require(reports[0].failure).steps.compactMap {
            $0.firstMatch(of: /task \d/)?.0
        }
        #expect(zip(tasks, tasks.dropFirst()).count { $0 != $1 } == 4)
    }

    @Test func `a race at the start of a long run is found early`() async {
        let report = await findRace {
            let log = Log()
            let writers = ["a", "b"].map { letter in Task.detached { await log.add(letter) } }
            await withDiscardingTaskGroup { group in
                for _ in 0..<4 { group.addTask { await Task.yield() } }
            }
            for writer in writers { await writer.value }
            try await require(log.text == "ab", "in order")
        }
        #expect(report.failure?.isRefusal == false)
        #expect(report.scheduleCount < 20)
    }

    @Test func `a task that polls starves nobody`() async throws {
        try await expectNoRace(RaceOptions(schedules: 300)) {
            let log = Log()
            Task.detached { await log.add("a") }
            while await log.text.isEmpty { await Task.yield() }
        }
    }

    @Test func `a scenario fails by throwing`() async {
        #expect(
            await findRace { throw Offline() }.failure?.reason == "The scenario threw Offline()")
    }

    @Test func `a requirement fails a scenario even if its error is caught`() async {
        let report = await findRace { try? require(false, "this") }
        #expect(report.failure?.reason.hasSuffix("hold: this") == true)
    }

    @Test func `a task from outside is left to its own executor`() async {
        let (gate, opener) = AsyncStream<UnsafeContinuation<Void, Never>>.makeStream()
        let waiter = Task { await withUnsafeContinuation { _ = opener.yield($0) } }
        var continuation = await gate.first { @Sendable _ in true }
        #expect(
            await findRace { continuation.take()?.resume() }.failure?.reason.contains(
                "had not started") == true)
        await waiter.value
    }

    /// Wakes two waiters in an order that changes from run to run, as a dictionary's does.
    func wakeInAnyOrder(_ run: Int) async -> String {
        let log = Log()
        var waiters: [UnsafeContinuation<Void, Never>] = []
        for letter in ["a", "b"] {
            Task {
                await withUnsafeContinuation { waiters.append($0) }
                await log.add(letter)
            }
        }
        await untilIdle()
        for waiter in run.isMultiple(of: 3) ? waiters.reversed() : waiters { waiter.resume() }
        await untilIdle()
        return await log.text
    }

    @Test func `a scenario that is not deterministic is searched at random, and says so`() async {
        var runs = 0
        let report = await findRace(RaceOptions(schedules: 50)) {
            runs += 1
            _ = await wakeInAnyOrder(runs + 1)
        }
        #expect(report.failure == nil)
        #expect(report.scheduleCount == 50)
        #expect(!report.isExhaustive)
        #expect(report.description.contains("not exhaustive and a replay may differ"))
    }

    @Test func `a failure that does not always repeat still has its steps`() async throws {
        var runs = 0
        let report = await findRace {
            runs += 1
            try await require(wakeInAnyOrder(runs) == "ab", "in order")
        }
        let failure = try #require(report.failure)
        #expect(failure.reason.hasSuffix("in order"))
        #expect(!failure.steps.isEmpty)
    }

    @Test func `a failure that never repeats is still a failure`() async throws {
        var runs = 0
        let report = await findRace {
            runs += 1
            try require(runs > 1, "not the first")
        }
        let failure = try #require(report.failure)
        #expect(failure.reason.hasSuffix("not the first"))
        #expect(failure.description.contains("a replay may differ"))
    }

    @Test func `a pass says what it did not try, and how to try it`() async {
        let text = await findRace(RaceOptions(delaysHops: true)) { _ = choose(1, 2, 3) }.description
        #expect(text.hasPrefix("No race in all 3 schedules.\n"))
        #expect(
            text.matches(of: /Set `(\w+): true`/).map(\.1) == ["racesTimers"])
    }

    @Test(arguments: [
        ("oops", "is not a schedule"), ("abcdef-0.5", "does not fit"),
        ("abcdef-9.1", "does not fit"),
    ])
    func `a bad schedule is refused`(schedule: String, cause: String) async throws {
        let failure = try #require(await findRace(replaying: schedule) { _ = choose(1, 2) }.failure)
        #expect(failure.isRefusal)
        #expect(failure.reason.contains(cause))
    }

    @Test func `the environment replays only the call that its schedule came from`() async {
        await #expect(processExitsWith: .success) { @MainActor in
            func search() async -> RaceReport {
                await findRace { try require(choose(1, 2, 3) < 3, "small") }
            }
            let found = await search()
            setenv("RACE_SCHEDULE", found.failure?.schedule ?? "", 1)
            let again = await search()
            let other = await findRace(line: 0) { _ = choose(1, 2) }
            let isRight =
                again.scheduleCount == 1 && again.failure?.reason == found.failure?.reason
                && other.isExhaustive
            exit(isRight && found.scheduleCount > 1 ? 0 : 1)
        }
    }

    @Test func `a trap or a blocked thread still prints its schedule`() async {
        let trapped = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent])
        {
            _ = await findRace { precondition(choose(true, false)) }
        }
        let blocked = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent])
        {
            var options = RaceOptions()
            let isBlocking = Atomic(false)
            options.blockingLimit = {
                isBlocking.load(ordering: .sequentiallyConsistent)
                    ? .milliseconds(20) : .seconds(20)
            }
            _ = await findRace(options) {
                guard choose(false, true) else { return }
                isBlocking.store(true, ordering: .sequentiallyConsistent)
                pause()
            }
        }
        for (result, cause) in [(trapped, "trapped"), (blocked, "blocked its thread")] {
            let errors = String(decoding: result?.standardErrorContent ?? [], as: UTF8.self)
            #expect(errors.contains(cause) && errors.contains(/RACE_SCHEDULE=\w+-0.1/), "\(errors)")
        }
    }
}

/// It also runs, and fails, if the self-test fails on Linux, so that the others are never all
/// skipped unnoticed.
@MainActor
@Test(
    .disabled(if: RaceOptions.isSupported, "It needs a platform that RaceTesting does not support"))
func `elsewhere a search fails at once, and says what is supported`() async {
    let report = await findRace {}
    #expect(report.failure?.isRefusal == true)
    #expect(report.failure?.reason.contains("runs only on Linux") == true, "\(report)")
}
