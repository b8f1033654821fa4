import Redux
import ReduxTesting
import Testing

@testable import ThreeDucks

extension GameState {
    fileprivate static let dealt = GameState().after(
        .dealt(.easy, [.ducks, .cat, .ducks, .cat]))

    fileprivate func after(_ actions: GameAction...) -> GameState {
        actions.reduce(into: self) { $1.reduce(&$0) }
    }
}

struct GameReducerTests {
    let lastPairFound: GameState = .dealt.after(
        .cardFlipped(0), .cardFlipped(2), .pairMatched, .cardFlipped(1), .cardFlipped(3),
        .pairMatched)

    @Test func `each flip is a move`() {
        let state = GameState.dealt.after(.cardFlipped(0), .cardFlipped(1))
        #expect(state.moves == 2)
        #expect(state.cards.map(\.visibleAnimal) == [.ducks, .cat, nil, nil])
        #expect(state.after(.mismatchHidden).cards == GameState.dealt.cards)
    }

    @Test func `what does not apply changes nothing`() {
        let one = GameState.dealt.after(.cardFlipped(0))
        let mismatch = one.after(.cardFlipped(1))
        let pair = one.after(.cardFlipped(2))
        #expect(
            one.after(
                .cardFlipped(0), .cardFlipped(4), .cardFlipped(-1), .mismatchHidden, .pairMatched,
                .gameWon) == one)
        #expect(mismatch.after(.cardFlipped(2), .pairMatched) == mismatch)
        #expect(pair.after(.mismatchHidden) == pair)
        #expect(GameState().after(.cardFlipped(0), .gameWon, .gaveUp) == GameState())
    }

    @Test(arguments: [(3, 3), (9, 4)])
    func `a win keeps the fewest moves`(earlier: Int, best: Int) {
        let state = lastPairFound.after(.scoresLoaded([.easy: earlier]), .gameWon)
        #expect((state.screen, state.bestScores) == (.won, [.easy: best]))
        #expect(state.after(.gaveUp) == GameState(difficulty: .easy, bestScores: [.easy: best]))
    }
}

@MainActor
struct GameMiddlewareTests {
    private func makeStore(_ state: GameState, _ middleware: Middleware<GameState, GameAction>...)
        -> TestStore<GameState, GameAction>
    {
        TestStore(initialState: state, reducer: Reducer(), middleware: middleware)
    }

    @Test(arguments: Difficulty.allCases, 0..<10 as Range<UInt64>)
    func `a deal has pairs of different animals, the ducks among them`(
        difficulty: Difficulty, seed: UInt64
    ) {
        var shuffler = Shuffler(seed: seed)
        let store = Store(
            initialState: GameState(), reducer: Reducer(),
            middleware: [.dealer { shuffler.deal($0) }])
        store.dispatch(.newGameTapped(difficulty))
        let groups = Dictionary(grouping: store.state.cards, by: \.animal)
        #expect(groups.values.map(\.count) == Array(repeating: 2, count: difficulty.pairCount))
        #expect(groups[.ducks] != nil)
    }

    @Test func `a mismatch turns back a second after it showed`() async throws {
        let store = makeStore(.dealt.after(.cardFlipped(0)), .gameLogic)
        try await store.send(.cardFlipped(1)) { ($0.cards[1].side, $0.moves) = (.faceUp, 2) }
        try await store.advance(by: .milliseconds(999))
        try await store.send(.cardFlipped(2))
        try await store.advance(by: .milliseconds(1))
        try await store.receive(.mismatchHidden) { $0.cards = GameState.dealt.cards }
        try await store.finish()
    }

    @Test(arguments: [GameAction.gaveUp, .dealt(.easy, [.ducks, .ducks])])
    func `a timer from an abandoned game is cancelled`(action: GameAction) async throws {
        let store = makeStore(.dealt.after(.cardFlipped(0)), .gameLogic)
        try await store.send(.cardFlipped(1)) { ($0.cards[1].side, $0.moves) = (.faceUp, 2) }
        try await store.send(action) { action.reduce(&$0) }
        try await store.finish()
    }

    @Test func `the last pair wins a second later, and the new best is saved`() async throws {
        var saved: [Difficulty: Int] = [:]
        let start = GameState.dealt.after(
            .cardFlipped(0), .cardFlipped(2), .pairMatched, .cardFlipped(1))
        let store = makeStore(
            start, .gameLogic, .highScores(load: { [.easy: 9] }, save: { saved[$0] = $1 }))
        try await store.send(.launched)
        try await store.receive(.scoresLoaded([.easy: 9])) { $0.bestScores = [.easy: 9] }
        try await store.send(.cardFlipped(3)) { ($0.cards[3].side, $0.moves) = (.faceUp, 4) }
        try await store.receive(.pairMatched) {
            $0.cards[1].side = .matched
            $0.cards[3].side = .matched
        }
        try await store.advance(by: .seconds(1))
        try await store.receive(.gameWon) { ($0.screen, $0.bestScores) = (.won, [.easy: 4]) }
        try await store.finish()
        #expect(saved == [.easy: 4])
    }

    @Test func `only ducks that turn up quack`() async throws {
        var quacks = 0
        let store = makeStore(.dealt, .sound { _ in quacks += 1 })
        for index in [0, 0, 1, 2] {
            try await store.send(.cardFlipped(index)) { $0 = $0.after(.cardFlipped(index)) }
        }
        #expect(quacks == 1)
    }
}
