import Redux

extension Middleware<GameState, GameAction> {
    /// Replaces a request for a new game with a deal, so that the reducer needs no randomness.
    static func dealer(deal: @escaping @MainActor (Difficulty) -> [Animal]) -> Middleware {
        Middleware { _, action, next in
            guard case .newGameTapped(let difficulty) = action else { return next(action) }
            next(.dealt(difficulty, deal(difficulty)))
        }
    }

    /// Judges each second card, and ends the game.
    static var gameLogic: Middleware {
        // One id for both delays, which a new game or giving up cancels.
        let pause: EffectID = "pause"
        return .after { action, old, new in
            switch action {
            case .cardFlipped where new.moves > old.moves && new.unmatched.count == 2:
                new.showsPair
                    ? .send(.pairMatched)
                    : .send(.mismatchHidden, after: .seconds(1)).cancellable(id: pause)
            case .pairMatched where new.isSolved:
                .send(.gameWon, after: .seconds(1)).cancellable(id: pause)
            case .dealt, .gaveUp:
                .cancel(pause)
            default:
                .none
            }
        }
    }

    /// Quacks whenever a card with the ducks turns up.
    static func sound(play: @escaping @MainActor (String) -> Void) -> Middleware {
        .events(
            { action, old, new in
                guard case .cardFlipped(let index) = action, new.moves > old.moves else {
                    return nil
                }
                return new.cards[index].animal == .ducks ? "Quack quack quack!" : nil
            }, to: play)
    }

    /// Loads the best scores at launch, and saves each new best.
    static func highScores(
        load: @escaping @MainActor () -> [Difficulty: Int],
        save: @escaping @MainActor (Difficulty, _ moves: Int) -> Void
    ) -> Middleware {
        .after { action, old, new in
            if action == .launched { return .send(.scoresLoaded(load())) }
            if action == .gameWon, new.bestScores != old.bestScores {
                save(new.difficulty, new.moves)
            }
            return .none
        }
    }
}
