extension Grammar {
    /// One screen: the app's own commands with their summaries, then the others by section.
    var help: [Line] {
        let listed = entries.filter(\.isListed)
        let sections = Command.sections.map { section in
            (section, listed.filter { $0.section == section }.map(\.usage).joined(separator: ", "))
        }
        return Line.table(listed.filter { $0.section == nil }.rows) + [""] + Line.table(sections)
            + ["`help COMMAND` explains one of them, with an example."]
    }

    /// The help of a command, a group, or a command of a group.
    func help(for topic: String) -> [Line]? {
        var scanner = Scanner(topic)
        guard let found = takeCommandWords(from: &scanner).last, scanner.isAtEnd else { return nil }
        let details =
            found.members.rows
            + (found.command?.parameters ?? []).map { ($0.placeholder, $0.requirement) }
        let commands = ([found] + found.members).compactMap(\.command)
        let notes = commands.flatMap(\.explanation.notes)
        return ["\(found.usage, .bold)", "\(found.summary)"] + Line.table(details)
            + notes.map { "\($0)" } + ["Example:"]
            + (commands.first?.example ?? []).map { "  \($0, .cyan)" }
    }
}

extension Command {
    static let lookSection = "Look"
    static let testSection = "Test"
    static let scriptSection = "Scripts"
    static let promptSection = "Prompt"
    fileprivate static let sections = [lookSection, testSection, scriptSection, promptSection]

    fileprivate var example: [String] {
        guard explanation.example.isEmpty else { return explanation.example }
        return [
            Command.line(name, parameters.map { $0.example ?? $0.suggestions("").first ?? $0.name })
        ]
    }
}

extension [Grammar.Entry] {
    /// A row for each entry, but only one for all the forms that read the environment.
    fileprivate var rows: [(String, String)] {
        let rows = filter { $0.command?.plainForm == nil }.map { ($0.usage, $0.summary) }
        let plainForms = compactMap { $0.command?.plainForm?.name }
        guard let first = first(where: { $0.command?.plainForm != nil }) else { return rows }
        let usage = plainForms.count == 1 ? first.usage : "COMMAND-env NAME"
        return rows + [(usage, "\(plainForms.asAlternatives), from an environment variable")]
    }
}

extension Grammar.Entry {
    fileprivate var section: String? {
        command.map { ($0.plainForm ?? $0).section } ?? members.lazy.compactMap(\.section).first
    }

    fileprivate var usage: String {
        if isNegation { return "expect not FIELD VALUE" }
        return command?.usage ?? (word == "expect" ? "expect FIELD VALUE" : "\(word) COMMAND")
    }

    fileprivate var summary: String {
        if let command { return command.summary }
        return switch word {
        case "expect": "Fail unless a field has this value"
        case _ where isNegation: "Fail if a field has this value"
        case "fake": "Steer the fake server"
        default: members.listedWords.asAlternatives
        }
    }
}
