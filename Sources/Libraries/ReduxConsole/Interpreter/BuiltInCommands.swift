import Redux
import ReduxSupport

extension Interpreter {
    /// The app's commands, then those that every app has.
    var commands: [Command] {
        let fakeGroup = run.commands.filter { $0.words.first == "fake" }
        let all =
            app.actions.compactMap(command) + run.commands.filter { $0.words.first != "fake" }
            + (expectations + context.fakeCommands + fakeGroup).map {
                $0.listed(under: Command.testSection)
            }
            + builtInCommands
        return (all + [help(topics: all)]).flatMap { [$0, $0.environmentForm].compactMap(\.self) }
    }

    private func command(for row: Row<State, Action>) -> Command? {
        guard let typing = row.typing else { return nil }
        let command = Command(typing.word, row.format.parameters, typing.summary) {
            [unowned self] texts in
            try dispatch(row.action(spelled: texts))
            return .proceed
        }
        command.validate = row.format.validate
        command.alias = row.format.name
        command.explanation = typing.explanation
        if typing.explanation.example.isEmpty, let sample = typing.samples.first {
            command.explanation.example = [Command.line(typing.word, sample)]
        }
        return command
    }

    private var builtInCommands: [Command] {
        let duration = Argument.duration
        let wait = Command("wait", duration.parameters, "Let time pass") {
            try .wait(duration.value(of: $0))
        }
        .explained("With a fake server the clock jumps, and the timers on the way fire in order.")
        let promptCommands = [
            Command("clear", [], "Clear the screen") { _ in .clearScreen }
                .explained("It does nothing in a script.").givingWay(),
            Command("quit", [], "Leave") { _ in .quit },
            Command("exit", [], "The same as quit") { _ in .quit },
        ]
        return lookCommands.map { $0.listed(under: Command.lookSection) }
            + [wait.listed(under: Command.testSection)]
            + scriptCommands.map { $0.listed(under: Command.scriptSection).unsaved() }
            + promptCommands.map { $0.listed(under: Command.promptSection).unsaved() }
    }

    private var lookCommands: [Command] {
        let step = Argument<Int?>("step", mustBe: "a whole number or end", suggesting: ["end"]) {
            $0.lowercased() == "end" ? .some(nil) : Int(digits: $0).map(Optional.some)
        }
        let edits = [
            Command("undo", "Take back the last edit") { [unowned self] in try undo() }
                .explained("It applies until something other than an edit changes the state."),
            Command("redo", "Make an undone edit again") { [unowned self] in try redo() }
                .explained("It applies after `undo`, until the next edit."),
        ]
        for command in edits {
            command.isListed = app.actions.contains { $0.typing?.undo != nil }
        }
        let views = [
            Command("state", "Show the state and its fields") { [unowned self] in showState() },
            Command("timeline", "List the steps so far") { [unowned self] in showTimeline() },
            Command("jump", step, "Look at a past step; `jump end` returns") { [unowned self] in
                try jump(to: $0)
            }
            .explained(
                "It takes a number from `timeline`. Until you return, `state` and `expect` read the past.",
                example: "jump 0", "state", "jump end"),
        ]
        return views.map { $0.unsaved() } + edits
    }

    private var scriptCommands: [Command] {
        let file = Argument.file
        let setting = Argument.choice("setting", of: ["on", "off"])
        return [
            Command("save", file.parameters, "Write what was typed as a script, and check it") {
                try .save(path: file.value(of: $0))
            }
            .explained("It applies only at the prompt.", example: "save bug.txt"),
            Command("source", file.parameters, "Run a script here, and go on from there") {
                try .source(path: file.value(of: $0))
            }
            .explained("It stops at the script's first error.", example: "source bug.txt")
            .givingWay(),
            Command("autowait", setting, "Whether each line of a script waits for its answers") {
                [unowned self] in
                awaitsAnswers = $0 == "on"
            }
            .explained("It applies only in a script.", example: "autowait off"),
        ]
    }

    private func help(topics: [Command]) -> Command {
        let words = topics.filter(\.isListed).compactMap(\.words.first) + ["help"]
        let topic = Argument<[Line]>(
            "command", mustBe: "one that `help` lists", suggesting: Set(words).sorted()
        ) {
            [unowned self] in grammar.help(for: $0)
        }
        let command = Command(
            "help", topic.changing { $0.extent = .words }.optional,
            "List the commands, or explain one"
        ) {
            [unowned self] in printer.show($0 ?? grammar.help)
        }
        command.alias = "?"
        command.explanation.example = ["help expect"]
        return command.listed(under: Command.promptSection).unsaved()
    }

    /// What `expect` can ask about besides the state.
    var probes: [Field<State>] {
        let counts = context.fakes.map { fake in
            Field<State>("requests.\(fake.name)", argument: .number("n")) { _ in fake.requestCount }
        }
        return counts + run.probes
    }

    private var expectations: [Command] {
        (fields + probes).map { field in
            let parameter = field.format.parameter
            return Command("expect \(field.name)", [parameter], parameter.requirement) {
                [unowned self] texts in
                try expect(field, toBe: texts[0] ?? "")
                return .proceed
            }
        }
    }

    private func expect(_ field: Field<State>, toBe expected: String) throws(ConsoleError) {
        isLineAboutPast = past != nil
        guard !field.format.parameter.isSecret || past == nil else {
            throw ConsoleError("expect \(field.name): the past keeps no secrets; `jump end` first")
        }
        guard let mismatch = try field.mismatch(expected, in: visibleState) else { return }
        throw ConsoleError(
            ([mismatch] + run.problems(visibleState)).joined(separator: "; "), status: .checkFailed)
    }

    private func showState() {
        let details = past == nil ? run.details(state) + context.openRequests : []
        guard printer.isJSON else {
            return printer.show(
                app.view(visibleState, printer.theme)
                    + Line.table(fields.rows(of: visibleState) + details))
        }
        var members: [JSONValue.Member] = [("state", fields.json(of: visibleState))]
        if !details.isEmpty {
            members.append(("details", .object(details.map { ($0, .string($1)) })))
        }
        printer.write(json: members)
    }
}
