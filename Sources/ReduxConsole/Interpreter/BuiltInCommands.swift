import Redux

extension Interpreter {
    /// The app's commands, then those that every app has.
    var commands: [Command] {
        let own = app.table.rows.compactMap(command)
        let (fakes, others) = (
            launch.commands.filter { $0.words.first == "fake" },
            launch.commands.filter { $0.words.first != "fake" }
        )
        let all = own + others + host.fakeCommands + fakes + expectations + builtInCommands
        return (all + [help(topics: all)]).flatMap { command in
            [command, command.readingEnvironment(warn: host.warn)].compactMap(\.self)
        }
    }

    private func command(for row: AnyRow) -> Command? {
        guard let (word, summary) = row.command else { return nil }
        let command = Command(word, row.parameters, summary) { [unowned self] texts in
            try dispatch(Spelling(row: row, texts: texts))
            return .nothing
        }
        command.vet = row.vet
        return command
    }

    private var builtInCommands: [Command] {
        let step = Argument<Int?>("step", mustBe: "a whole number or end", suggesting: ["end"]) {
            $0.lowercased() == "end" ? .some(nil) : Int(digits: $0).map(Optional.some)
        }
        let (duration, setting) = (
            Argument.duration, Argument.choice("setting", of: ["on", "off"])
        )
        let edits = [
            Command("undo", "Take back the last edit") { [unowned self] in try undo() },
            Command("redo", "Make an undone edit again") { [unowned self] in try redo() },
        ]
        for command in edits {
            command.isListed = app.table.rows.contains { $0.undo != nil }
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
            [unowned self] in host.printer.show($0 ?? grammar.help)
        }.unsaved()
    }

    /// What `expect` can ask about besides the state.
    var probes: [AnyField] {
        let counts = host.stubs.map { stub in
            AnyField(
                "requests.\(stub.name)", argument: Argument.number("n"), showsChanges: false,
                isSaved: true,
                text: { _ in String(stub.requestCount) }, differs: { _, _ in false })
        }
        return counts + launch.probes
    }

    private var expectations: [Command] {
        (app.fields + probes).map { field in
            Command("expect \(field.name)", [field.parameter], field.parameter.requirement) {
                [unowned self] texts in
                try expect(field, toBe: texts[0] ?? "")
                return .nothing
            }
        }
    }

    private func expect(_ field: AnyField, toBe expected: String) throws(ConsoleError) {
        didMeetPast = past != nil
        guard !field.parameter.isSecret || past == nil else {
            throw ConsoleError("expect \(field.name): the past keeps no secrets; `jump end` first")
        }
        guard let mismatch = try field.mismatch(expected, in: visibleState) else { return }
        throw ConsoleError(
            ([mismatch] + launch.problems(visibleState)).joined(separator: "; "),
            status: .checkFailed)
    }

    private func showState() {
        journal.statePrinter.printState(
            journal.values(of: visibleState),
            details: past == nil ? launch.details(state) + host.openRequests : [],
            view: app.view(visibleState, host.printer.theme))
    }
}
