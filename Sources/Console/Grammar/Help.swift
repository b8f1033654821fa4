extension Grammar {
    /// Every command, one a line.
    var help: [Line] {
        Line.table(commands.map { ($0.usage, $0.summary) })
    }

    /// An argument that names a command, or a command of a group, and reads as its help.
    var helpTopic: Argument<[Line]> {
        var argument = Argument<[Line]>(
            "COMMAND", mustBe: "one that `help` lists", suggesting: commands.map(\.word)
        ) {
            help(
                for: $0.lowercased().split(whereSeparator: \.isWhitespace)[...], among: commands,
                prefix: "")
        }
        argument.parameter.extent = .words
        return argument
    }

    private func help(
        for words: ArraySlice<Substring>,
        among choices: [Command<Meaning>],
        prefix: String
    ) -> [Line]? {
        guard let command = choices.first(where: { $0.word.lowercased()[...] == words.first })
        else {
            return nil
        }
        let innerPrefix = "\(prefix)\(command.word) "
        guard words.count == 1 else {
            return help(for: words.dropFirst(), among: command.subcommands, prefix: innerPrefix)
        }
        let details =
            command.subcommands.map { (innerPrefix + $0.usage, $0.summary) }
            + command.parameters.map { ($0.name, $0.requirement) }
        return ["\(prefix + command.usage, .bold)", .prose(command.summary)] + Line.table(details)
            + command.notes.map(Line.prose)
    }
}
