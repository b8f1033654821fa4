import Console

extension GameAction: RecordableAction {
    var name: String {
        switch self {
        case .launched: "launched"
        case .scoresLoaded: "scoresLoaded"
        case .newGameTapped: "newGameTapped"
        case .dealt: "dealt"
        case .cardFlipped: "cardFlipped"
        case .pairMatched: "pairMatched"
        case .mismatchHidden: "mismatchHidden"
        case .gameWon: "gameWon"
        case .gaveUp: "gaveUp"
        }
    }

    var payload: Payload {
        switch self {
        case .scoresLoaded(let scores):
            Difficulty.allCases.reduce([:]) { $0 + [$1.rawValue: scores[$1]] }
        case .newGameTapped(let difficulty):
            ["difficulty": difficulty.rawValue]
        case .dealt(let difficulty, let animals):
            [
                "difficulty": difficulty.rawValue,
                "cards": animals.map(\.rawValue).joined(separator: " "),
            ]
        case .cardFlipped(let index):
            ["card": index + 1]
        case .launched, .pairMatched, .mismatchHidden, .gameWon, .gaveUp:
            [:]
        }
    }

    init?(name: String, payload: Payload) throws(Failure) {
        switch name {
        case "launched": self = .launched
        case "scoresLoaded":
            var scores: [Difficulty: Int] = [:]
            for level in Difficulty.allCases {
                scores[level] = try payload.optionalValue(level.rawValue) { Int(digits: $0) }
            }
            self = .scoresLoaded(scores)
        case "newGameTapped":
            self = try .newGameTapped(payload.value("difficulty", Difficulty.init))
        case "dealt":
            self = try .dealt(
                payload.value("difficulty", Difficulty.init), payload.value("cards", Self.animals))
        case "cardFlipped": self = try .cardFlipped(payload.value("card") { Int(digits: $0) } - 1)
        case "pairMatched": self = .pairMatched
        case "mismatchHidden": self = .mismatchHidden
        case "gameWon": self = .gameWon
        case "gaveUp": self = .gaveUp
        default: return nil
        }
    }

    private static func animals(in text: String) -> [Animal]? {
        let names = text.split(separator: " ")
        let animals = names.compactMap { Animal(rawValue: String($0)) }
        return animals.count == names.count ? animals : nil
    }
}
