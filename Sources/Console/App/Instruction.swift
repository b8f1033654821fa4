import Redux

/// What a line that parsed asks for. Parsing itself does nothing.
package enum Instruction<App: ConsoleApp> {
    case dispatch(App.Action)
    case perform(@MainActor (Interpreter<App>) throws -> Void)
    /// Asks for a secret without echo, and dispatches the action made of it.
    case ask(label: String, (Secret) -> App.Action)
    case wait(Duration)
    case quit
}

extension Command {
    /// A command that takes a secret, and at the prompt asks for it if it is left out.
    package static func secret<App>(
        _ word: String,
        _ summary: String,
        action: @escaping (Secret) -> App.Action
    ) -> Command where Meaning == Instruction<App> {
        Command(word, Argument.secret("TEXT").optional, summary) { secret in
            secret.map { .dispatch(action($0)) } ?? .ask(label: word, action)
        }
    }
}
