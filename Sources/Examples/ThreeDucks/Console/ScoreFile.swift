import Files
import ReduxConsole
import ReduxSupport

/// The best scores on disk. A file that cannot be read is reported once, and never written.
@MainActor
final class ScoreFile {
    /// The stored format.
    private struct Contents: Codable {
        static let newestVersion = 1

        var version: Int = newestVersion
        var best: [String: Int] = [:]
    }

    private let file: PrivateFile
    private let run: Run<GameState, GameAction>
    private var isUsable = true

    init(_ file: PrivateFile, run: Run<GameState, GameAction>) {
        self.file = file
        self.run = run
    }

    func load() -> [Difficulty: Int] {
        do {
            let best = try decode(file.read()).best
            return Difficulty.allCases.reduce(into: [:]) { $0[$1] = best[$1.rawValue] }
        } catch {
            isUsable = false
            run.warn("\(error); it is left as it is, and no score will be saved")
            return [:]
        }
    }

    func save(_ difficulty: Difficulty, moves: Int) {
        guard isUsable else { return }
        do {
            // Another game may have saved a score since this one was launched.
            try file.update { current in
                var contents = try decode(current)
                contents.best.merge([difficulty.rawValue: moves], uniquingKeysWith: min)
                return try VersionedJSON.encode(contents)
            }
        } catch {
            run.report(error)
        }
    }

    private func decode(_ bytes: [UInt8]) throws(FileError) -> Contents {
        try file.decode(bytes, as: "the scores") { bytes in
            let stored = try VersionedJSON.decode(
                Contents.self, from: bytes, newest: Contents.newestVersion)
            if stored.best.values.allSatisfy({ $0 > 0 }) { return stored }
            throw ConsoleError("damaged: a score is less than 1")
        } ?? Contents()
    }
}
