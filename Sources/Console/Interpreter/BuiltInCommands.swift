extension ConsoleApp {
    /// The app's commands, then those that every app has.
    package static var grammar: Grammar<Instruction<Self>> {
        let others = commands + builtInCommands
        func help(_ topic: Argument<[Line]>) -> Command<Instruction<Self>> {
            Command("help", topic.optional, "List the commands, or explain one") { lines in
                .perform { $0.host.printer.show(lines ?? $0.grammar.help) }
            }
        }
        // `help` is one of its own topics, so a first draft of it goes into the list of topics.
        let draft = help(Grammar(others).helpTopic)
        return Grammar(others + [help(Grammar(others + [draft]).helpTopic)])
    }

    private static var builtInCommands: [Command<Instruction<Self>>] {
        [
            Command("state", "Show the state and its fields", means: .perform { $0.showState() }),
            Command(
                "expect", "Fail unless a field has this value",
                arguments: "FIELD VALUE", choosing: "field", among: expectations),
            Command("wait", .duration, "Let time pass") { .wait($0) },
            Command("undo", "Take back the last edit", means: .perform { $0.undo() }),
            Command("redo", "Make an undone edit again", means: .perform { $0.redo() }),
            Command("timeline", "List the steps so far", means: .perform { $0.showTimeline() }),
            Command("jump", .number("STEP", or: "end"), "Look at a past step; `jump end` returns") {
                step in
                .perform { try $0.jump(to: step) }
            },
            Command("quit", "Leave", means: .quit),
            Command("exit", "The same as quit", means: .quit),
        ]
    }

    private static var expectations: [Command<Instruction<Self>>] {
        fields.map { field in
            field.expectation { interpreter in
                guard field.secret == nil || interpreter.past == nil else {
                    throw Failure(
                        "expect \(field.name): the past keeps no secrets; `jump end` first")
                }
                return interpreter.visibleState
            }
        } + probes.map { probe in probe.expectation { interpreter in interpreter.app } }
    }
}

extension Field {
    /// The `expect` command for this field.
    fileprivate func expectation<App>(
        of subject: @escaping @MainActor (Interpreter<App>) throws -> Subject
    ) -> Command<Instruction<App>> {
        Command(name, argument, argument.parameter.requirement) { expected in
            .perform { interpreter in
                guard let mismatch = try self.mismatch(expected, in: subject(interpreter)) else {
                    return
                }
                let problems = interpreter.app.problems(in: interpreter.visibleState)
                throw Failure(([mismatch] + problems).joined(separator: "; "), status: .checkFailed)
            }
        }
    }

    private func mismatch(_ expected: String, in subject: Subject) throws(Failure) -> String? {
        if matches(expected, in: subject) { return nil }
        guard let actual = value(subject) else {
            throw Failure("expect \(name): there is no \(name) just now")
        }
        return secret == nil
            ? "expected \(name) to be \(expected.asArgument), but it is \(actual.asArgument)"
            : "\(name) is not what was expected"
    }
}

extension Interpreter {
    fileprivate func showState() {
        journal.statePrinter.printState(
            journal.values(of: visibleState),
            details: past == nil ? app.details(of: store.state) : [],
            view: App.view(of: visibleState, theme: host.printer.theme))
    }
}
