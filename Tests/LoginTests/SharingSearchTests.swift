import ReduxTesting
import Testing

@testable import Login

/// An app and its extension, for the explorer. A path has only so many moves, so that the search ends.
@MainActor
private final class TwoLogins: Explorable, TrustedApp {
    typealias Stubbed = StubbedApp<[LoginState], SharingWorld.Action>

    let world: SharingWorld
    private let stubbed: Stubbed
    private var movesLeft: Int

    init(moves: Int, hasLock: Bool, clock: EffectClock) {
        world = SharingWorld(sides: 2, hasLock: hasLock, clock: clock)
        world.delaysProfile = { $0 == SideRequest(side: 0, token: "ann/0/0") }
        stubbed = world.stubbed
        movesLeft = moves
    }

    var store: Store<[LoginState], SharingWorld.Action> { world.store }
    var answers: [Stubbed.Answer] { stubbed.answers }

    /// The trouble outlasts a store's first retry, and ends before its second.
    var moves: [SharingWorld.Move] {
        guard movesLeft > 0 else { return [] }
        return world.moves(signingIn: [["ann", "bob"], ["bob"]], trouble: .seconds(1.5))
            .filter { ![.reset(1), .call(0), .storageChanged(0)].contains($0) }
    }

    func make(_ move: SharingWorld.Move) {
        movesLeft -= 1
        world.make(move)
    }

    func deliver(_ answer: Stubbed.Answer) { stubbed.deliver(answer) }
    func isFault(answer: Stubbed.Answer) -> Bool { stubbed.isFault(answer: answer) }

    var runsOnlyLibraryCode: Bool { true }
    var callsOnlyFakes: Bool { true }
    var libraryEffects: [EffectID] { [] }
    var wasLastMoveIdle: Bool { false }
    func comparisonKey(of _: Any) -> AnyHashable? { nil }

    var situation: Situation { Situation(world, movesLeft: movesLeft) }
}

/// All that decides the world's future, without its random names, and with its times made relative.
private struct Situation: Hashable {
    private let movesLeft: Int
    private let memory: SharingWorld.Memory
    private let isLatestNew: Bool
    private let lockHolder: Int?
    private let requests: [[SideRequest]]
    private let shopRequests: [String]
    private let refusals: [TokenRefusals?]
    private let logins: [LoginState]
    private let stored: SavedLogin?
    private let records: [SessionRecord]
    /// Whose each timer is. The explorer knows only when it fires.
    private let timerSides: [Int?]

    @MainActor
    init(_ world: SharingWorld, movesLeft: Int) {
        let now = world.clock.now
        var renamer = Renamer(world)
        self.movesLeft = movesLeft
        memory = world.memory
        isLatestNew = world.latestTime == now
        lockHolder = world.lockHolder
        requests = [world.profile, world.renewal, world.revocation].map {
            $0.pending.filter(\.isAwaited).map(\.request)
        }
        shopRequests = world.shop.pending.filter(\.isAwaited).map(\.request)
        refusals = world.keepers.map { $0.refusals?.relative(to: now) }
        logins = world.store.state.map { $0.with { $0.changeSession { $0.issuedAt = .zero } } }
        stored = world.stored.map { renamer.rename($0) }
        records = world.keepers.map { renamer.rename($0.record) }
        timerSides = world.clock.pendingTimers.map { _, owner in
            world.keepers.firstIndex {
                owner != nil && ($0.timer === owner || $0.renewalRequest === owner)
            }
        }
    }
}

private struct Renamer {
    private let now: Duration
    private let dates: [Duration]
    private var names: [String]

    @MainActor
    init(_ world: SharingWorld) {
        let records = world.keepers.map(\.record)
        let logins = [world.stored] + records.flatMap { [$0.seen, $0.own.login] }
        let all =
            logins.flatMap { [$0?.signedInAt, $0?.signedOutAt] } + records.map(\.own.logoutTime)
        now = world.clock.now
        dates = Set(all.compactMap(\.self)).sorted()
        names = records.map(\.turn.storeName)
    }

    mutating func rename(_ record: SessionRecord) -> SessionRecord {
        var turn = RenewalTurn(storeName: "", step: record.turn.step)
        if case .claiming(let end) = turn.step { turn.step = .claiming(until: end - now) }
        if let lease = record.seen?.lease, lease.holder != record.turn.storeName {
            turn.leaseChangedAt = min(now - record.turn.leaseChangedAt, .seconds(10))
        }
        var renamed = SessionRecord(
            seen: record.seen.map { rename($0) }, storageFailures: record.storageFailures,
            turn: turn, unwanted: record.unwanted.relative(to: now))
        switch record.own {
        case .nothing: break
        case .signIn(let login, let isSaved): renamed.own = .signIn(rename(login), isSaved: isSaved)
        case .expiry(let login): renamed.own = .expiry(rename(login))
        case .logout(let login, let time): renamed.own = .logout(rename(login), at: rename(time))
        }
        return renamed
    }

    mutating func rename(_ login: SavedLogin) -> SavedLogin {
        var renamed = login
        renamed.session?.issuedAt = .zero
        renamed.signInID = login.signInID.map { rename($0) }
        renamed.signedInAt = login.signedInAt.map(rename)
        renamed.signedOutAt = login.signedOutAt.map(rename)
        renamed.lease = login.lease.map {
            Lease(holder: rename($0.holder ?? ""), until: max($0.until - now, .zero))
        }
        return renamed
    }

    private mutating func rename(_ name: String) -> String {
        if !names.contains(name) { names.append(name) }
        return "\(names.firstIndex(of: name) ?? 0)"
    }

    /// Only the order of the dates decides anything, and whether one is less than a second ago.
    private func rename(_ date: Duration) -> Duration {
        .seconds(2 * (dates.firstIndex(of: date) ?? 0)) + min(now - date, .seconds(1))
    }
}

extension SessionRecord.Own {
    fileprivate var login: SavedLogin? {
        switch self {
        case .nothing: nil
        case .signIn(let login, _), .expiry(let login), .logout(let login, _): login
        }
    }

    fileprivate var logoutTime: Duration? {
        if case .logout(_, let time) = self { time } else { nil }
    }
}

@MainActor
struct SharingSlowTests {
    @Test(arguments: [true, false])
    func `two paths with one key have the same future`(hasLock: Bool) async throws {
        let explorer = Explorer(rules: []) { TwoLogins(moves: 4, hasLock: hasLock, clock: $0) }
        #expect(try await KeyCheck(explorer: explorer).run(walks: 1500, steps: 14) > 1000)
    }

    /// A lease has timers that a lock has not, and so many more states.
    @Test(arguments: [(true, 4), (false, 3)])
    func `every rule holds on every path with one fault`(hasLock: Bool, moves: Int) async {
        let rules =
            SharingRule.allCases.map { rule in
                Rule<TwoLogins>.always(rule.rawValue) { $0.world.holds(rule) }
            } + [
                .sometimes("A store takes the other's tokens") { app in
                    app.store.state.allSatisfy { $0.session?.tokens.access == "ann/0/1" }
                },
                .sometimes("The two have different users") { app in
                    Set(app.store.state.compactMap(\.signIn?.user)).count == 2
                },
                .sometimes("A revocation waits for a logout") { app in
                    app.world.keepers.contains(where: \.unwantedTokens.hasDueEntries)
                },
            ]
        let result = await Explorer(rules: rules, timeLimit: .seconds(600)) {
            TwoLogins(moves: moves, hasLock: hasLock, clock: $0)
        }.explore(faults: 1)
        #expect(result.verdict == .passed, "\(result)")
        #expect(result.isComplete)
    }
}
