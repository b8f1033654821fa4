import Files
import ReduxConsole

@main
@MainActor
final class GameApp {
    private var seed: UInt64?
    private var scoresPath: String?

    static func main() {
        let game = GameApp()
        var app = ConsoleApp("three-ducks", state: GameState(), launch: game.launch)
        app.summary = "A game of matching pairs."
        app.version = "3.0.0"
        app.historyFile = "loginflow/three-ducks-history"
        app.actions = gameActions
        app.fields = gameFields
        app.rules = gameRules
        app.prompt = GameView.prompt
        app.view = GameView.view
        app.announcement = GameView.announcement
        app.options = [
            Option("--seed", .seed, "Deal the same cards on every run") { game.seed = $0 },
            Option("--scores", .file, "Keep the best scores in this file") { game.scoresPath = $0 },
        ]
        app.main()
    }

    private func launch(_ run: Run<GameState, GameAction>) -> Feature<GameState, GameAction> {
        let seed = seed ?? (run.isExploring ? 1 : .random(in: 0 ... .max))
        var shuffler = Shuffler(seed: seed)
        run.greeting = ["Find the pairs in as few flips as you can. `help` lists every command."]
        run.prelude = ["seed \(seed)"]
        run.commands = [
            Command("seed", .seed, "Deal from now on as --seed N would") {
                shuffler = Shuffler(seed: $0)
            }
        ]

        let file =
            scoresPath.map(PrivateFile.init(path:))
            ?? (run.isInteractive
                ? PrivateFile(stateFile: "loginflow/three-ducks-scores.json") : nil)
        let scores = file.map { ScoreFile($0, run: run) }
        return Feature(
            reducer: Reducer(),
            middleware: [
                .dealer { shuffler.deal($0) }, .gameLogic,
                .sound { run.say("\($0, .yellow)", ringingBell: true) },
            ]
                + (scores.map {
                    [.onStart { _ in .send(.launched) }, .highScores(load: $0.load, save: $0.save)]
                } ?? []))
    }
}

extension Argument<UInt64> {
    fileprivate static var seed: Argument { Argument("n", mustBe: "a whole number") { UInt64($0) } }
}
