import Redux
import ReduxSupport

extension Interpreter {
    /// The app's commands, then those that every app has.
    var commands: [Command] {
        let fakeGroup = run.commands.filter { $0.words.first == "fake" }
        let all =
            app.actions.compactMap(command) + run.commands.filter { $0.words.first != "fake" }
            + context.fakeCommands + fakeGroup + expectations + builtInCommands
        return (all + [help(topics: all)]).flatMap { command in
            [command, command.readingEnvironment(warn: context.warn)].compactMap(\.self)
        }
    }

    private func command(for row: Row<State, Action>) -> Command? {
        guard let typing = row.typing else { return nil }
        let command = Command(typing.word, row.format.parameters, typing.summary) {
            [unowned self] texts in
            try dispatch(row.action(spelled: texts))
            return .proceed
        }
        command.validate = row.format.validate
        return command
    }

    private var builtInCommands: [Command] {
        let step = Argument<Int?>("step", mustBe: "a whole number or end", suggesting: ["end"]) {
            $0.lowercased() == "end" ? .some(nil) : Int(digits: $0).map(Optional.some)
        }
        let duration = Argument.duration
        let setting = Argument.choice("setting", of: ["on", "off"])
        let edits = [
            Command("undo", "Take back the last edit") { [unowned self] in try undo() },
            Command("redo", "Make an undone edit again") { [unowned self] in try redo() },
        ]
        for command in edits {
            command.isListed = app.actions.contains { $0.typing?.undo != nil }
        }
        let unsaved = [
            Command("state", "Show the state and its fields") { [unowned self] in showState() },
            Command("timeline", "List the steps so far") { [unowned self] in showTimeline() },
            Command("jump", step, "Look at a past step; `jump end` returns") { [unowned self] in
                try jump(to: $0)
            },
            Command("save", .file, "Write what was typed as a script that passes") {
                [unowned self] in try save(to: $0)
            },
            Command("quit", [], "Leave") { _ in .quit },
            Command("exit", [], "The same as quit") { _ in .quit },
        ]
        return [
            Command("wait", duration.parameters, "Let time pass") {
                try .wait(duration.value(of: $0))
            },
            Command("autowait", setting, "Whether each line of a script waits for its answers") {
                [unowned self] in
                awaitsAnswers = $0 == "on"
            }.unsaved(),
        ] + edits + unsaved.map { $0.unsaved() }
    }

    private func help(topics: [Command]) -> Command {
        let words = topics.filter(\.isListed).compactMap(\.words.first) + ["help"]
        let topic = Argument<[Line]>(
            "command", mustBe: "one that `help` lists", suggesting: Set(words).sorted()
        ) {
            [unowned self] in grammar.help(for: $0)
        }
        return Command(
            "help", topic.changing { $0.extent = .words }.optional,
            "List the commands, or explain one"
        ) {
            [unowned self] in printer.show($0 ?? grammar.help)
        }.unsaved()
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
