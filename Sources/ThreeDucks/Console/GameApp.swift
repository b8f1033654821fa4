import Console
import Files
import Redux

@main
struct GameApp: ConsoleApp {
    struct Settings: AppSettings {
        var seed: UInt64?
        var scoresPath: String?

        var paths: [String] { [scoresPath].compactMap(\.self) }

        static var options: [Option<Settings>] {
            let seed = Argument<UInt64>("N", mustBe: "a whole number") { UInt64($0) }
            return [
                Option("--seed", seed, "Deal the same cards on every run") { $0.seed = $1 },
                Option("--scores", .file, "Keep the best scores in this file") {
                    $0.scoresPath = $1
                },
            ]
        }
    }

    static let name: String = "three-ducks"
    static let summary: String = "A game of matching pairs."
    static let historyName: String = "three-ducks-history"
    static let initialState: GameState = GameState()
    static let reducer: Reducer<GameState, GameAction> = Reducer()

    let clock: EffectClock
    let middleware: [Middleware<GameState, GameAction>]
    let launchAction: GameAction?

    init(settings: Settings, host: Host) {
        let file =
            settings.scoresPath.map(PrivateFile.init(path:))
            ?? (host.isInteractive ? PrivateFile(stateFile: "three-ducks-scores.json") : nil)
        let scores = file.map { ScoreFile($0, host: host) }
        let sound = Middleware.sound { text in
            host.printer.mention("\(text, .yellow)")
            host.printer.bell()
        }
        clock = host.simulatedClock
        launchAction = scores == nil ? nil : .launched
        middleware =
            [.dealer(seed: settings.seed ?? .random(in: 0 ... .max)), .gameLogic, sound]
            + (scores.map { [.highScores(load: $0.load, save: $0.save)] } ?? [])
    }

    static var commands: [Command<Instruction<GameApp>>] {
        [
            Command(
                "new", Argument<Difficulty>.choice("DIFFICULTY").optional,
                "Deal a game: easy, normal (the default) or hard"
            ) {
                .dispatch(.newGameTapped($0 ?? .normal))
            },
            Command("flip", .number("N", from: 1), "Turn a card over") { number in
                .perform { game in
                    guard game.ensurePresent() else { return }
                    guard game.visibleState.obstacle(toFlipping: number - 1) != .outsideGrid else {
                        throw Failure("flip: N must be from 1 to \(game.visibleState.cards.count)")
                    }
                    game.dispatch(.cardFlipped(number - 1))
                }
            },
            Command("giveup", "Return to the title", means: .dispatch(.gaveUp)),
        ]
    }

    static let fields: [Field<GameState>] =
        [
            .choice("screen") { $0.screen },
            .choice("difficulty") { $0.difficulty },
            .number("moves") { $0.moves },
            .number("best", or: "none") { $0.bestScores[$0.difficulty] },
        ]
        + (0..<Difficulty.hard.pairCount * 2).map { index in
            .choice("card.\(index + 1)", of: ["hidden"] + Animal.allCases.map(\.rawValue)) {
                state in
                index < state.cards.count
                    ? state.cards[index].visibleAnimal?.rawValue ?? "hidden" : nil
            }.quiet()
        }

    static func refusal(of action: GameAction, in state: GameState) -> String? {
        if action == .gaveUp, state.screen == .title { return "there is no game to give up" }
        guard case .cardFlipped(let index) = action else { return nil }
        switch state.obstacle(toFlipping: index) {
        case .noGame: return "no game is running; start one with `new`"
        case .faceUp: return "that card is face up already"
        case .twoShowing: return "two cards are showing; they turn back after a second"
        case .outsideGrid, nil: return nil
        }
    }
}
