import ReduxConsole

/// What a player sees of a state.
enum GameView {
    static func prompt(for state: GameState) -> (label: String, tint: Tint) {
        switch state.screen {
        case .title: ("three ducks", .cyan)
        case .started: ("move \(state.moves + 1)", .yellow)
        case .won: ("won", .green)
        }
    }

    static func announcement(
        of action: GameAction, from old: GameState, to new: GameState, theme: Theme
    ) -> [Line] {
        switch action {
        case .scoresLoaded, .dealt: view(of: new, theme: theme)
        case .pairMatched: ["\("A pair!", .green)"]
        default: new == old ? [] : view(of: new, theme: theme)
        }
    }

    static func view(of state: GameState, theme: Theme) -> [Line] {
        switch state.screen {
        case .title:
            let scores = Difficulty.allCases.map { level in
                let best = state.bestScores[level].map { "best \($0) moves" } ?? "not won yet"
                let marker = level == state.difficulty ? " <" : ""
                return ("new \(level.rawValue)", "\(level.pairCount) pairs, \(best)\(marker)")
            }
            let ducks = theme.hasUnicode ? "🦆🦆🦆 " : ""
            return ["\(ducks)\("THREE DUCKS", .bold)"] + Line.table(scores)
        case .started:
            return grid(of: state.cards, theme: theme) + ["Moves: \(state.moves, .bold)"]
        case .won:
            let best = state.bestScores[state.difficulty] ?? state.moves
            let record = best == state.moves ? "That is your best" : "Your best is \(best)"
            return [
                "\("You won", .green) in \(state.moves, .bold) moves!",
                "\(record) on \(state.difficulty.rawValue). Play again with `new`.",
            ]
        }
    }

    /// Four pictures across or, on a terminal too narrow for that, as many labels as fit.
    private static func grid(of cards: [Card], theme: Theme) -> [Line] {
        let width = theme.columns ?? .max
        let across = min(4, max(width / 9, 1))
        let isNarrow = width < 43
        return stride(from: 0, to: cards.count, by: across).flatMap { start in
            let pictures = cards.indices.dropFirst(start).prefix(across).map {
                picture(of: cards[$0], number: $0 + 1, isNarrow: isNarrow, theme: theme)
            }
            return pictures[0].indices.map { row in
                Line(joining: pictures.map { $0[row] }, separator: " ")
            }
        }
    }

    /// Four rows of ten cells, or one of eight.
    private static func picture(of card: Card, number: Int, isNarrow: Bool, theme: Theme) -> [Line]
    {
        let tint: Tint = card.side == .matched ? .green : card.side == .faceUp ? .yellow : .dim
        let label = String(number).rightAligned(in: 2)
        if isNarrow {
            return ["\(label) \((card.visibleAnimal?.rawValue ?? "#####").padded(to: 5), tint)"]
        }
        let (top, side, bottom, back) =
            theme.hasUnicode
            ? ("╭─ \(label) ───╮", "│", "╰────────╯", "░")
            : ("+- \(label) ---+", "|", "+--------+", "#")
        var face: [Line] = Array(repeating: "\(String(repeating: back, count: 8), .dim)", count: 2)
        if let animal = card.visibleAnimal {
            let name = animal.rawValue.rightAligned(in: (8 + animal.rawValue.count) / 2).padded(
                to: 8)
            face = ["\(theme.hasUnicode ? animal.emoji : "".padded(to: 8))", "\(name, .bold)"]
        }
        return ["\(top, tint)"] + face.map { "\(side, tint)\($0)\(side, tint)" } + [
            "\(bottom, tint)"
        ]
    }
}

extension Animal {
    /// Centred in eight cells; an emoji takes two.
    fileprivate var emoji: String {
        switch self {
        case .ducks: " 🦆🦆🦆 "
        case .bear: "   🐻   "
        case .cat: "   🐱   "
        case .dog: "   🐶   "
        case .fox: "   🦊   "
        case .frog: "   🐸   "
        case .koala: "   🐨   "
        case .lion: "   🦁   "
        case .owl: "   🦉   "
        case .panda: "   🐼   "
        case .pig: "   🐷   "
        case .whale: "   🐳   "
        }
    }
}
