/// The ways to finish the word before the cursor.
package struct Completion: Equatable, Sendable {
    package let word: String
    package let choices: [String]

    /// Keeps the candidates that start with `word`, in any case. `nil` if there are none.
    package init?(word: String, candidates: [String]) {
        self.word = word
        choices = candidates.filter { $0.lowercased().hasPrefix(word.lowercased()) }
        if choices.isEmpty { return nil }
    }

    /// Whether the word needs nothing added.
    var isOfWholeWord: Bool {
        choices.contains { $0.lowercased() == word.lowercased() }
    }

    /// What to put in place of the word; `nil` if the choices agree on nothing more.
    package var replacement: String? {
        guard let first = choices.first else { return nil }
        if choices.count == 1 { return first.hasSuffix("/") ? first : first + " " }
        let shared = choices.reduce(first) { shared, choice in
            String(zip(shared, choice).prefix { $0 == $1 }.map(\.0))
        }
        return shared.count > word.count ? shared : nil
    }
}
