extension Grammar {
    /// Whether a line that failed is safe to bring back with Up.
    ///
    /// It is read as the command that it is nearest to. Whatever that does not account for may be a
    /// password, and so may any text after a word like `password`.
    func isSafeToRecall(_ line: String) -> Bool {
        var scanner = Scanner(line)
        var choices = entries
        while !scanner.isAtEnd {
            let typed = scanner.takeWord()
            guard
                let entry = choices.named(typed)
                    ?? choices.map(\.word).nearest(to: typed).flatMap(choices.named)
            else { return false }
            guard let command = entry.command else {
                choices = entry.members
                continue
            }
            let secretWords = choices.filter { $0.command?.takesSecret == true }.map(\.word)
            if secretWords.contains(where: entry.word.hasPrefix) { return scanner.isAtEnd }
            for parameter in command.parameters where !scanner.isAtEnd {
                guard let text = try? scanner.takeValue(parameter.extent),
                    parameter.isMemorable(text)
                else { return false }
            }
            return scanner.isAtEnd
        }
        return true
    }
}
