import Foundation
import TestSupport
import Testing

@testable import ThreeDucks

struct GameEndToEndTests {
    let folder: Folder
    let fixtures: String = Project.root + "/Tests/ThreeDucksTests/Fixtures"
    var play: String { "three-ducks --seed 1 '\(fixtures)/whole-game.ducks'" }

    init() throws {
        folder = try Folder()
    }

    @Test func `a whole game is played, recorded and replayed, and stores no score unasked`()
        async throws
    {
        let outcome = try await folder.run("\(play) --record r && three-ducks replay r")
        #expect((outcome.status, outcome.errors) == (0, ""))
        #expect(outcome.output.contains("Quack") && outcome.output.contains("You won in 10 moves"))
        #expect(outcome.output.utf8.allSatisfy { $0 == 0x0A || (0x20..<0x7F).contains($0) })
        #expect(folder.names == ["r"])
    }

    @Test func `the version 1 fixtures open`() async throws {
        let outcome = try await folder.run(
            "three-ducks replay '\(fixtures)/recording-v1.jsonl' && three-ducks --scores '\(fixtures)/scores-v1.json'",
            input: "expect best none\nnew hard\nexpect best 40\nnew easy\nexpect best 12")
        #expect((outcome.status, outcome.errors) == (0, ""))
    }

    @Test func `the prompt finds its history and scores where version 1 left them`() async throws {
        try await Tmux.session { tmux in
            let home = ".local/state/loginflow/three-ducks"
            try tmux.folder.write("new hard\n", to: home + "-history")
            try tmux.folder.write(
                Project.read(fixtures + "/scores-v1.json"), to: home + "-scores.json")
            try await tmux.type("three-ducks\r")
            try await tmux.wait(forLastLine: "three ducks>", after: "best 40 moves")
            try await tmux.type("\u{10}")
            try await tmux.wait(forLastLine: "three ducks> new hard")
        }
    }

    @Test func `a new best is saved beside the others`() async throws {
        try await folder.run("cp '\(fixtures)/scores-v1.json' s; \(play) --scores s")
        let outcome = try await folder.run(
            "three-ducks --scores s", input: "new easy\nexpect best 10\nnew hard\nexpect best 40")
        #expect((outcome.status, outcome.errors) == (0, ""))
    }

    @Test(arguments: ["{", #"{"version":2}"#, #"{"version":1,"best":{"easy":-1}}"#])
    func `a damaged score file is reported and left, and the game still plays`(contents: String)
        async throws
    {
        try folder.write(contents, to: "s")
        let outcome = try await folder.run("\(play) --scores s")
        #expect(outcome.status == 0)
        #expect(outcome.errors.hasPrefix("three-ducks: warning: cannot read the scores in s"))
        #expect(try folder.read("s") == contents)
    }

    @Test(arguments: ["", "--json"])
    func `output gives no hidden card away`(format: String) async throws {
        let outcome = try await folder.run(
            "three-ducks --log \(format)",
            input: "new hard\nstate\ntimeline\njump 1\nstate\nexpect card.16 hidden")
        #expect(outcome.status == 0)
        #expect(
            Animal.allCases.allSatisfy { !(outcome.output + outcome.errors).contains($0.rawValue) })
    }

    @Test(
        arguments: [
            ("flip 1", 0), ("new\nflip 1\nflip 1\nundo\nexpect moves 1", 0), ("new\nflip 13", 2),
            ("flip 0", 2), ("new easy\nexpect card.9 hidden", 2),
        ] as [(String, Int32)])
    func `a flip that does not apply is a notice, and one outside the grid is a bad line`(
        script: String, status: Int32
    ) async throws {
        let outcome = try await folder.run("three-ducks", input: script)
        #expect((outcome.status, outcome.output.contains("note: ")) == (status, status == 0))
    }

    @Test func `the game can be explored, and a found script deals the same cards`() async throws {
        let outcome = try await folder.run(
            "three-ducks explore --depth 4 && three-ducks explore --find card.1=ducks | three-ducks -q"
        )
        #expect(
            (outcome.status, outcome.errors, outcome.lines.first) == (0, "", "All 3 rules hold."))
    }

    @Test func `the log shows the deal, and the help no undo`() async throws {
        let outcome = try await folder.run("three-ducks -q --log", input: "new\nhelp")
        #expect(
            outcome.errors == "log: newGameTapped difficulty=normal\nlog: dealt difficulty=normal\n"
        )
        #expect(outcome.output.contains("giveup") && !outcome.output.contains(/undo|redo/))
    }

    @Test func `the cards fit a narrow terminal`() async throws {
        try await Tmux.session(columns: 30) { tmux in
            try await tmux.type("three-ducks --seed 1\r")
            try await tmux.wait(forLastLine: "three ducks>")
            try await tmux.type("new easy\rflip 3\r")
            let screen = try await tmux.wait(forLastLine: "move 2>")
            #expect(
                screen.contains(" 1 #####  2 #####  3 ducks")
                    && screen.contains(" 7 #####  8 #####"))
        }
    }
}
