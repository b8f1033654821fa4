import Redux

enum GameAction: Equatable {
    case launched
    case scoresLoaded([Difficulty: Int])
    case newGameTapped(Difficulty)
    case dealt(Difficulty, [Animal])
    /// Counted from 0.
    case cardFlipped(Int)
    case pairMatched
    case mismatchHidden
    case gameWon
    case gaveUp
}

extension GameAction: ReducingAction {
    func reduce(_ state: inout GameState) {
        switch self {
        case .scoresLoaded(let scores):
            state.bestScores.merge(scores, uniquingKeysWith: min)
        case .dealt(let difficulty, let animals):
            state = GameState(
                screen: .started, difficulty: difficulty, cards: animals.map { Card(animal: $0) },
                bestScores: state.bestScores)
        case .cardFlipped(let index) where state.obstacle(toFlipping: index) == nil:
            state.cards[index].side = .faceUp
            state.moves += 1
        case .pairMatched where state.showsPair:
            state.turnUnmatched(to: .matched)
        case .mismatchHidden where state.unmatched.count == 2 && !state.showsPair:
            state.turnUnmatched(to: .faceDown)
        case .gameWon where state.isSolved:
            state.screen = .won
            state.bestScores.merge([state.difficulty: state.moves], uniquingKeysWith: min)
        case .gaveUp:
            state = GameState(difficulty: state.difficulty, bestScores: state.bestScores)
        default:
            break
        }
    }
}

extension GameState {
    enum Obstacle {
        case noGame, outsideGrid, faceUp, twoShowing
    }

    func obstacle(toFlipping index: Int) -> Obstacle? {
        if screen != .started { return .noGame }
        if !cards.indices.contains(index) { return .outsideGrid }
        if cards[index].side != .faceDown { return .faceUp }
        return unmatched.count < 2 ? nil : .twoShowing
    }

    fileprivate mutating func turnUnmatched(to side: Card.Side) {
        for index in unmatched {
            cards[index].side = side
        }
    }
}
