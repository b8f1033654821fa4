import Dispatch
import RaceTesting
import Testing

@MainActor
@Suite(.needsRaceTesting)
struct EndlessSlowTests {
    @Test func `a task that never ends is a failure`() async {
        let report = await findRace { while true { try await Task.sleep(for: .seconds(1)) } }
        #expect(report.failure?.reason.contains("does not end") == true)
    }

    @Test func `the story of blocks that never end says that it is cut short`() async throws {
        @Sendable func poll() {
            DispatchQueue.global().asyncAfter(deadline: .now() + 1, execute: poll)
        }
        let report = await findRace {
            poll()
            try await Task.sleep(for: .seconds(1_000_000))
        }
        let failure = try #require(report.failure)
        #expect(failure.reason.contains("does not end"))
        #expect(failure.steps.last == "(The run was too long to record in full.)")
    }
}
