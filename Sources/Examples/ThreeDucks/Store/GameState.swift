struct GameState: Equatable {
    enum Screen: String, CaseIterable {
        case title, started, won
    }

    var screen: Screen = .title
    var difficulty: Difficulty = .normal
    var cards: [Card] = []
    var moves = 0
    /// The fewest moves that have won each difficulty.
    var bestScores: [Difficulty: Int] = [:]

    /// The places of the cards that are face up and wait for a verdict.
    var unmatched: [Int] { cards.indices.filter { cards[$0].side == .faceUp } }
    var isSolved: Bool { !cards.isEmpty && cards.allSatisfy { $0.side == .matched } }
    var showsPair: Bool {
        unmatched.count == 2 && Set(unmatched.map { cards[$0].animal }).count == 1
    }
}

struct Card: Equatable {
    enum Side {
        case faceDown, faceUp, matched
    }

    let animal: Animal
    var side: Side = .faceDown

    /// The only way that output learns of a card, so that it cannot give a hidden one away.
    var visibleAnimal: Animal? { side == .faceDown ? nil : animal }
}

enum Animal: String, CaseIterable {
    case ducks, bear, cat, dog, fox, frog, koala, lion, owl, panda, pig, whale
}

enum Difficulty: String, CaseIterable {
    case easy, normal, hard

    var pairCount: Int {
        switch self {
        case .easy: 4
        case .normal: 6
        case .hard: 8
        }
    }
}
