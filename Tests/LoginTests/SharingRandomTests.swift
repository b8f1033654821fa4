import Login
import ReduxTesting
import TestSupport
import Testing

/// Long random paths of three logins, with many more faults than the search can afford.
@MainActor
struct SharingRandomTests {
    static let waits: [Duration] = [0.05, 0.1, 0.5, 1, 2, 6, 16, 40].map { .seconds($0) }

    @Test(arguments: [true, false], [true, false])
    func `every rule holds on random paths`(hasLock: Bool, namesUsers: Bool) async throws {
        for seed in 0..<100 {
            let world = SharingWorld(
                sides: 3, hasLock: hasLock, namesUsers: namesUsers, clock: .virtual())
            let app = world.stubbed
            var random = SeededGenerator(seed: seed)
            var path: [String] = []

            func take(_ step: String, _ work: () async -> Void) async throws {
                path.append(step)
                await work()
                await world.clock.settle()
                let broken = SharingRule.allCases.filter { !world.holds($0) }
                try #require(broken == [], "Seed \(seed): \(path.joined(separator: "; "))")
            }

            /// Answers every request, until every trouble and every retry has passed.
            func calmDown() async throws {
                for time in [2, 2, 5, 10, 30, 30, 30, 300, 300, 300] {
                    while let answer = app.answers.first {
                        try await take("\(answer)") { app.deliver(answer) }
                    }
                    try await take("wait \(time)") { await world.clock.advance(by: .seconds(time)) }
                }
            }

            for _ in 0..<60 {
                let choice = Int.random(in: 0..<10, using: &random)
                if choice < 4 {
                    let users = Array(repeating: ["ann", "bob"], count: 3)
                    let moves = world.moves(signingIn: users, trouble: random.pick(Self.waits))
                    let move = random.pick(moves)
                    try await take("\(move)") { world.make(move) }
                } else if choice < 8, !app.answers.isEmpty {
                    let successes = app.answers.filter { !app.isFault(answer: $0) }
                    let answer = random.pick(choice == 4 ? app.answers : successes)
                    try await take("\(answer)") { app.deliver(answer) }
                } else {
                    let time = random.pick(Self.waits)
                    try await take("wait \(time)") { await world.clock.advance(by: time) }
                }
            }
            try await calmDown()
            for side in 0..<3 {
                try await take("storageChanged(\(side))") { world.make(.storageChanged(side)) }
                guard world.store.state[side].isLoggedIn else { continue }
                try await take("logout(\(side))") { world.make(.logout(side)) }
            }
            try await calmDown()
            #expect(world.isAtRest, "Seed \(seed)")
            #expect(world.memory.live == [:], "Seed \(seed): \(path.joined(separator: "; "))")
            world.store.cancelEffects()
            await world.clock.settle()
        }
    }
}
