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
