import Foundation
import Testing

@testable import RaceTesting

@MainActor
@Suite(.needsRaceTesting)
struct StoryTests {
    actor Account {
        var token: String? = "old"

        func renew() async {
            try? await Task.sleep(for: .zero)
            token = "new"
        }

        func signOut() {
            token = nil
        }
    }

    /// Returns a failure's steps, with two spaces between columns, and without line numbers.
    func story(_ report: RaceReport) throws -> [String] {
        try #require(report.failure).steps.map {
            $0.replacing(/\s\s+/, with: "  ").replacing(/\.swift:\d+/, with: "").trimmingCharacters(
                in: .whitespaces)
        }
    }

    func story(of race: Race) async throws -> [String] {
        try await story(findRace(race.options) { try await race.run(isFixed: false) })
    }

    @Test func `a story names each function, and marks the step that decides`() async throws {
        let report = await findRace {
            let account = Account()
            let renewal = Task.detached(priority: .high) { await account.renew() }
            async let signedOut: Void = account.signOut()
            renewal.cancel()
            _ = await (signedOut, renewal.value)
            let token = await account.token
            try require(token == nil, "signed out")
        }
        #expect(
            try story(report) == [
                "0.000s  task 1  MainActor  the scenario  StoryTests  starts task 2 with TaskPriority.high",
                "0.000s  task 1  MainActor  the scenario  StoryTests  starts task 3",
                "0.000s  task 1  MainActor  the scenario  StoryTests  cancels task 2",
                ">  0.000s  task 3  Account  StoryTests.Account.signOut  StoryTests  writes: token = nil",
                #"0.000s  task 2  Account  StoryTests.Account.renew  StoryTests  writes: token = "new""#,
                "0.000s  task 1  Account  the scenario  StoryTests  reads: let token = await account.token",
            ])
    }

    @Test func `a step has its line, and a note is escaped`() async throws {
        let line = #line + 2
        let report = await findRace {
            note("two\nlines")
            throw Offline()
        }
        let step = try #require(report.failure?.steps.first)
        #expect(step.hasSuffix(#"StoryTests.swift:\#(line)  note: two\nlines"#))
    }

    @Test(arguments: [
        (Race.checkThenAct, "pool  LockedSession.refreshOnce  GalleryTypes  is preempted"),
        (.resumeUnderLock, "LockedGate.open  GalleryTypes  waits"),
        (
            .callbackAfterSignOut,
            #"QueueSession.signOut  GalleryTypes  submits block 2 to "session""#
        ),
        (.callbackAfterSignOut, #"block 2  "session"  QueueSession.signOut  GalleryTypes  writes"#),
        (.reentrantQueueActor, #"task 2  "executor"  QueueCounter.addSlowly  GalleryTypes  reads"#),
        (.cancelThenClear, ">  0.000s  task 2  pool"),
        (.tornCredentials, "task 2  Keychain 2  Keychain.save"),
    ])
    func `a story shows what its race turns on`(race: Race, row: String) async throws {
        let story = try await story(of: race)
        #expect(story.contains { $0.contains(row) }, "\(story)")
    }

    @Test func `a story shows which block is cancelled`() async throws {
        let report = await findRace {
            let item = DispatchWorkItem { @Sendable in }
            DispatchQueue.global().async(execute: item)
            item.cancel()
            throw Offline()
        }
        #expect(try story(report).last?.hasSuffix("cancels block 1") == true)
    }

    @Test func `a hang says where each task waits`() async throws {
        let failure = try #require(
            await findRace { try await Race.lostWaiter.run(isFixed: false) }.failure)
        #expect(failure.reason.contains(/task \d in SignInGate.wait \(GalleryTypes.swift:\d+\)/))
    }

    @Test func `hops that touch nothing are folded`() async throws {
        let report = await findRace {
            let server = Server()
            for _ in 0..<50 {
                _ = await server.refresh()
                await Task.yield()
            }
            throw Offline()
        }
        #expect(try story(report).count == 2)
    }

    @Test func `an access before a task is started does not conflict with that task`() async throws
    {
        let report = await findRace {
            let screen = Screen(isFixed: true)
            screen.signOut()
            await Task { _ = screen.user }.value
            throw Offline()
        }
        #expect(try !story(report).contains { $0.contains("writes") })
    }

    @Test func `a long story fits a screen, and says what it leaves out`() async throws {
        let report = await findRace {
            for number in 0..<100 { note("\(number)") }
            throw Offline()
        }
        let story = try story(report)
        #expect(story.count == 31)
        #expect(story.last == "(70 more rows are left out.)")
    }

    final class Upload: @unchecked Sendable {
        let queue = DispatchQueue(label: "upload")
        var sentCount = 0

        func later(hops: Int, _ reply: @escaping @Sendable () -> Void) {
            queue.async { hops == 0 ? reply() : self.later(hops: hops - 1, reply) }
        }

        func send() {
            later(hops: 40) {
                self.sentCount += 1
                self.later(hops: 40) { note("the end") }
            }
        }
    }

    @Test func `a story that is cut keeps the line of each write, and its end`() async throws {
        let report = await findRace {
            let upload = Upload()
            upload.send()
            await untilIdle()
            try require(upload.sentCount == 0, "nothing is sent")
        }
        let story = try story(report)
        #expect(story.contains { $0.hasSuffix("writes: self.sentCount += 1") }, "\(story)")
        #expect(story.contains { $0.hasSuffix("note: the end") })
        #expect(story.last?.hasSuffix("rows are left out.)") == true)
    }

    @Test func `a line that repeats does not push the other writes out`() async throws {
        let report = await findRace {
            let (noise, upload) = (Upload(), Upload())
            for _ in 0..<40 { noise.later(hops: 0) { noise.sentCount -= 1 } }
            upload.send()
            await untilIdle()
            try require(upload.sentCount == 0, "nothing is sent")
        }
        #expect(try story(report).contains { $0.hasSuffix("writes: self.sentCount += 1") })
    }

    @Test func `an escape names its caller`() async throws {
        let failure = try #require(await findRace { EscapeTests.Escape.thread.perform() }.failure)
        #expect(
            failure.reason.contains(
                /Escape.perform \(EscapeTests.swift:\d+\) called pthread_create/))
    }

    @Test(.filterIssues { $0.comments != ["It is meant to fail."] })
    func `a failed expectation ends the search, and has a story`() async {
        var failureCount = 0
        let report = await findRace {
            let isOnline = choose(true, false)
            if !isOnline { failureCount += 1 }
            #expect(isOnline, "It is meant to fail.")
        }
        #expect(failureCount == 2, "It fails once in the search, and once for the story.")
        #expect(report.failure?.steps.first?.hasSuffix("note: chose value 2 of 2") == true)
    }

    @Test func `the replay of a trap prints the story so far`() async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent])
        {
            _ = await findRace(replaying: "abcdef-0.1") { precondition(choose(true, false)) }
        }
        let errors = String(decoding: result?.standardErrorContent ?? [], as: UTF8.self)
        #expect(errors.contains("note: chose value 2 of 2"))
    }

    @Test(arguments: [
        (
            "closure #1 in implicit closure #2 in static Manager.token<A>(for:)",
            "a closure in Manager.token"
        ),
        ("request #1 (_:) in App.call(_:)", "a closure in App.call"),
        ("$defer #1 () in App.call(_:)", "a closure in App.call"),
        ("specialized Account.token.setter", "Account.token.setter"),
        ("Tests.`a (long) name in words`()", "Tests.`a (long) name in words`"),
        ("closure #1 in ", "a closure in main"),
    ])
    func `a function's name is shortened`(name: String, short: String) {
        #expect(StackFrame(demangled: name, address: 0).function == short)
    }
}
