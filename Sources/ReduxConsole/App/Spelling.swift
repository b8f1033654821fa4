/// An action as its row spells it.
struct Spelling {
    let row: AnyRow
    let texts: Texts

    /// The texts that are there, with secrets masked.
    var payload: [(parameter: Parameter, text: String)] {
        zip(row.parameters, texts).compactMap { parameter, text in
            text.map { (parameter, parameter.mask($0)) }
        }
    }

    var logLine: String {
        row.name
            + payload.filter(\.parameter.isLogged).map { " \($0.name)=\($1.asArgument)" }.joined()
    }

    /// The line that dispatches it, secrets and all; `nil` if it cannot be typed.
    var line: String? { row.command.map { Command.line($0.word, texts) } }

    /// How much text the action brings, so that the past can be kept within bounds.
    var size: Int { texts.reduce(0) { $0 + ($1?.utf8.count ?? 0) } }

    /// Throws unless it can be written without a secret, and read back.
    func check() throws(ConsoleError) {
        guard row.action(texts) != nil else {
            throw .mistake(
                "the argument of `\(row.name)` cannot parse what it spells; give it a `spell:`")
        }
        try row.vet?(texts)
    }
}
