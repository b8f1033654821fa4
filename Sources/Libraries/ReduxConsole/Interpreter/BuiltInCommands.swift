import Redux
import ReduxSupport

extension ConsoleApp {
    /// Every command of a run: the app's, then those that every app has.
    func commands(of run: Run<State, Action>, expecting fields: [Field<State>]) -> [Command] {
        let own = (run.backend?.commands ?? []) + run.commands
        func expectations(isNegated: Bool) -> [Command] {
            fields.enumerated().map { index, field in
                let parameter = field.format.parameter
                return Command(
                    (isNegated ? "expect not " : "expect ") + field.name, [parameter],
                    parameter.requirement, meaning: .expect(field: index, isNegated: isNegated))
            }
        }
        // An app's own field keeps its name.
        let negations =
            fields.contains { $0.name.lowercased() == "not" } ? [] : expectations(isNegated: true)
        let wait = Command("wait", Argument.duration.parameters, "Let time pass", meaning: .wait)
            .explained(
                "With a fake server the clock jumps, and the timers on the way fire in order.")
        let tests =
            expectations(isNegated: false) + negations + run.fakes.commands
            + own.filter { $0.words.first == "fake" }
        let all =
            actions.indices.compactMap(command) + own.filter { $0.words.first != "fake" }
            + tests.map { $0.listed(under: Command.testSection) }
            + lookCommands.map { $0.listed(under: Command.lookSection) }
            + [wait.listed(under: Command.testSection)]
            + scriptCommands.map { $0.listed(under: Command.scriptSection) }
            + promptCommands.map { $0.listed(under: Command.promptSection) }
        return (all + [help(topics: all)]).flatMap { [$0, $0.environmentForm].compactMap(\.self) }
    }

    private func command(forRow index: Int) -> Command? {
        let row = actions[index]
        guard let typing = row.typing else { return nil }
        let command = Command(
            typing.word, row.format.parameters, typing.summary, meaning: .action(row: index))
        command.validate = row.format.validate
        command.alias = row.format.name
        command.explanation = typing.explanation
        if typing.explanation.example.isEmpty, let sample = typing.samples.first {
            command.explanation.example = [Command.line(typing.word, sample)]
        }
        return command
    }

    private var lookCommands: [Command] {
        let edits = [
            Command("undo", [], "Take back the last edit", meaning: .undo)
                .explained("It applies until something other than an edit changes the state."),
            Command("redo", [], "Make an undone edit again", meaning: .redo)
                .explained("It applies after `undo`, until the next edit."),
        ]
        for command in edits {
            command.isListed = actions.contains { $0.typing?.undo != nil }
        }
        return [
            Command("state", [], "Show the state and its fields", meaning: .state),
            Command("timeline", [], "List the steps so far", meaning: .timeline),
            Command(
                "jump", Argument.step.parameters, "Look at a past step; `jump end` returns",
                meaning: .jump
            )
            .explained(
                "It takes a number from `timeline`. Until you return, `state` and `expect` read the past.",
                example: "jump 0", "state", "jump end"),
        ] + edits
    }

    private var scriptCommands: [Command] {
        let file = Argument.file.parameters
        return [
            Command("save", file, "Write what was typed as a script", meaning: .save)
                .explained("It applies only at the prompt.", example: "save bug.txt"),
            Command("source", file, "Run a script here, and go on from there", meaning: .source)
                .explained("It stops at the script's first error.", example: "source bug.txt")
                .givingWay(),
            Command(
                "autowait", Argument.setting.parameters,
                "Whether each line of a script waits for its answers",
                meaning: .autowait
            )
            .explained("It applies only in a script.", example: "autowait off"),
        ]
    }

    private var promptCommands: [Command] {
        [
            Command("clear", [], "Clear the screen", meaning: .clear)
                .explained("It does nothing in a script.").givingWay(),
            Command("quit", [], "Leave", meaning: .quit),
            Command("exit", [], "The same as quit", meaning: .quit),
        ]
    }

    private func help(topics: [Command]) -> Command {
        let words = Set(topics.filter(\.isListed).compactMap(\.words.first) + ["help"]).sorted()
        let topic = Parameter(
            name: "command", requirement: "one that `help` lists", extent: .words, isOptional: true,
            suggestions: { _ in words })
        let command = Command("help", [topic], "List the commands, or explain one", meaning: .help)
        command.alias = "?"
        command.explanation.example = ["help expect"]
        return command.listed(under: Command.promptSection)
    }
}

extension Argument<Int?> {
    /// The argument of `jump`, in which `nil` is the present.
    static var step: Argument {
        Argument("step", mustBe: "a whole number or end", suggesting: ["end"]) {
            $0.lowercased() == "end" ? .some(nil) : Int(digits: $0).map(Optional.some)
        }
    }
}

extension Argument<Bool> {
    /// The argument of `autowait`.
    static var setting: Argument { .choice("setting", among: [true, false]) { $0 ? "on" : "off" } }
}
