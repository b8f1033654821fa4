import Redux

/// What a line says, unless it is blank or a comment, and how much of it is safe to show or keep.
struct ParsedLine {
    let invocation: Result<Invocation, ConsoleError>
    /// The line without its comment, and with its secret masked. If the line does not parse, this
    /// has only the words that are known, since the rest may be a password.
    let redactedText: String
    let holdsSecret: Bool

    var isValid: Bool { (try? invocation.get()) != nil }

    /// Whether it may go into the history: it parses, and nothing in it may be a secret.
    var isMemorable: Bool {
        guard !holdsSecret, case .success(let invocation) = invocation else { return false }
        return zip(invocation.command.parameters, invocation.texts).allSatisfy { parameter, text in
            text.map(parameter.isMemorable) ?? true
        }
    }
}

/// A command with the texts of its arguments.
struct Invocation {
    let command: Command
    var texts: Texts

    /// The index of a secret that the line left out, for the prompt to ask for.
    var missingSecret: Int? {
        texts.indices.first { texts[$0] == nil && !command.parameters[$0].isOptional }
    }

    /// A secret that may have taken in what was meant as a comment.
    var secretWithComment: (command: String, secret: Secret)? {
        guard command.takesSecret, case let text?? = texts.last,
            zip(text, text.dropFirst()).contains(where: { $0.isWhitespace && $1 == "#" })
        else { return nil }
        return (command.name, Secret(text))
    }
}
