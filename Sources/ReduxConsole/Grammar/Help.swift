extension Grammar {
    /// Every command, one a line.
    var help: [Line] {
        Line.table(entries.filter(\.isListed).map(\.row))
    }

    /// The help of a command, a group, or a command of a group.
    func help(for topic: String) -> [Line]? {
        var scanner = Scanner(topic)
        guard let found = takeCommandWords(from: &scanner).last, scanner.isAtEnd else { return nil }
        let details =
            found.members.map(\.row)
            + (found.command?.parameters ?? []).map { ($0.placeholder, $0.requirement) }
        let notes = ([found] + found.members).flatMap { $0.command?.notes ?? [] }
        return ["\(found.row.usage, .bold)", .prose(found.row.summary)] + Line.table(details)
            + notes.map(Line.prose)
    }
}

extension Grammar.Entry {
    fileprivate var row: (usage: String, summary: String) {
        if let command { return (command.usage, command.summary) }
        return switch word {
        case "expect": ("expect FIELD VALUE", "Fail unless a field has this value")
        case "fake": ("fake COMMAND", "Steer the fake server")
        default: ("\(word) COMMAND", members.listedWords.asAlternatives)
        }
    }
}
