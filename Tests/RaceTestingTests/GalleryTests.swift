import RaceTesting
import Testing

extension Trait where Self == ConditionTrait {
    static var needsRaceTesting: Self {
        .enabled(if: RaceOptions.isSupported, "RaceTesting does not run here")
    }
}

@MainActor
@Suite(.needsRaceTesting)
struct GalleryTests {
    @Test(arguments: Race.allCases)
    func `a race is found, and its schedule replays it`(race: Race) async throws {
        let failure = try #require(
            await findRace(race.options) { try await race.run(isFixed: false) }.failure)
        let kind = [
            .lostWaiter: "hangs", .cancelledBeforeStored: "hangs", .lockOrder: "deadlocks",
            .resumeUnderLock: "deadlocks", .queueOrder: "deadlocks",
        ][race]
        #expect(failure.reason.contains(kind ?? "does not hold"), "\(failure)")
        let again = await findRace(race.options, replaying: failure.schedule) {
            try await race.run(isFixed: false)
        }
        #expect(again.failure?.reason == failure.reason)
        #expect(again.failure?.steps == failure.steps)
        #expect(again.scheduleCount == 1)
    }

    @Test(arguments: Race.allCases)
    func `its fix raises no alarm`(race: Race) async throws {
        try await expectNoRace(race.options) { try await race.run(isFixed: true) }
    }
}
