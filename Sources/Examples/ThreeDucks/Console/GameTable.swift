import ReduxConsole
import ReduxSupport

/// One row for each `GameAction`. The names, and those of the arguments, are a stored format.
@MainActor let gameActions: [Row<GameState, GameAction>] = [
    .command(
        "new", GameAction.newGameTapped, "Deal a game: easy, normal (the default) or hard",
        named: "newGameTapped",
        argument: difficulty.optional.map({ $0 ?? .normal }, back: { $0 }), trying: [.easy]
    ).explained("It applies at any time."),
    .command(
        "flip", GameAction.cardFlipped, "Turn a card over", named: "cardFlipped",
        argument: Argument.number("card", from: 1).map({ $0 - 1 }, back: { $0 + 1 }),
        trying: Array(0..<8),
        refusal: { state, index in
            switch state.obstacle(toFlipping: index) {
            case .noGame: "no game is running; start one with `new`"
            case .faceUp: "that card is face up already"
            case .twoShowing: "two cards are showing; they turn back after a second"
            case .outsideGrid:
                throw ConsoleError("flip: CARD must be from 1 to \(state.cards.count)")
            case nil: nil
            }
        }
    ).explained("It applies during a game, to a card that is face down."),
    .command(
        "giveup", .gaveUp, "Return to the title", named: "gaveUp",
        refusal: { $0.screen == .title ? "there is no game to give up" : nil }
    ).explained("It applies once a game has been dealt."),
    .event("launched", .launched),
    .event("scoresLoaded", GameAction.scoresLoaded, argument: scores),
    .event("dealt", GameAction.dealt, argument: difficulty.and(cards.unlogged)),
    .event("pairMatched", .pairMatched),
    .event("mismatchHidden", .mismatchHidden),
    .event("gameWon", .gameWon),
]

@MainActor let gameFields: [Field<GameState>] =
    [
        Field("screen") { $0.screen },
        Field("difficulty") { $0.difficulty },
        Field("moves", argument: .number("n")) { $0.moves },
        // It may come from the score file, which a script does not read.
        Field("best", argument: best, isSaved: false) { $0.bestScores[$0.difficulty] },
    ]
    + (0..<Difficulty.hard.pairCount * 2).map { index in
        Field("card.\(index + 1)", argument: face.optional, showsChanges: false) {
            index < $0.cards.count ? $0.cards[index].visibleAnimal?.rawValue ?? "hidden" : nil
        }
    }

let gameRules: [Rule<GameState>] = [
    .always("At most two cards wait for a verdict") { $0.unmatched.count <= 2 },
    .always("Only a solved game is won") { $0.screen != .won || $0.isSolved },
    .sometimes("A pair is found") { $0.cards.contains { $0.side == .matched } },
]

private var difficulty: Argument<Difficulty> { .choice("difficulty") }

private var face: Argument<String> {
    .choice("value", of: ["hidden"] + Animal.allCases.map(\.rawValue))
}

private var best: Argument<Int?> {
    Argument(
        "n", mustBe: "a whole number or none", suggesting: ["none"],
        parse: { $0.lowercased() == "none" ? .some(nil) : Int(digits: $0).map(Optional.some) },
        spell: { $0.map(String.init) ?? "none" })
}

private var cards: Argument<[Animal]> {
    Argument<String>.text("cards").map { text in
        let animals = text.split(separator: " ").map { Animal(rawValue: String($0)) }
        return animals.contains(nil) ? nil : animals.compactMap(\.self)
    } back: {
        $0.map(\.rawValue).joined(separator: " ")
    }
}

private var scores: Argument<[Difficulty: Int]> {
    let moves = { (level: Difficulty) in Argument.number(level.rawValue).optional }
    return moves(.easy).and(moves(.normal)).and(moves(.hard)).map {
        [Difficulty.easy: $0.0, .normal: $0.1, .hard: $1].compactMapValues(\.self)
    } back: {
        (($0[.easy], $0[.normal]), $0[.hard])
    }
}
