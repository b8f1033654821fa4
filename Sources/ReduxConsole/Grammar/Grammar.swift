import Files
import LineEditor
import Redux

/// Reads lines by a list of commands.
struct Grammar {
    /// One word of a line: a command's last, or a group's.
    final class Entry {
        let word: String
        let lowercaseWord: [UInt8]
        /// `nil` for a group, where a further word picks one of the members.
        let command: Command?
        let members: [Entry]

        fileprivate init(_ commands: [Command], depth: Int) throws(ConsoleError) {
            word = commands[0].words[depth]
            lowercaseWord = Array(word.lowercased().utf8)
            command = commands.first { $0.words.count == depth + 1 }
            guard command == nil || commands.count == 1 else {
                throw .mistake("two commands are called `\(command?.name ?? word)`")
            }
            members = command == nil ? try Entry.all(of: commands, depth: depth + 1) : []
        }

        /// In the order in which their words first come.
        fileprivate static func all(of commands: [Command], depth: Int) throws(ConsoleError)
            -> [Entry]
        {
            let key = { (command: Command) in command.words[depth].lowercased() }
            var groups = Dictionary(grouping: commands, by: key)
            let entries = try commands.compactMap { groups.removeValue(forKey: key($0)) }
                .map { group throws(ConsoleError) in try Entry(group, depth: depth) }
            try entries.map(\.word).requireDistinctWords(of: "commands")
            return entries
        }

        var isListed: Bool { command?.isListed ?? true }
        /// What a group calls the word that follows it.
        var noun: String { word == "expect" ? "field" : "command" }
    }

    let entries: [Entry]

    init(_ commands: [Command]) throws(ConsoleError) {
        guard !commands.contains(where: \.words.isEmpty) else {
            throw .mistake("a command has no word")
        }
        entries = try Entry.all(of: commands, depth: 0)
    }

    /// What a line of valid UTF-8 asks for; `nil` if it is blank or a comment.
    func parse(_ line: [UInt8]) throws(ConsoleError) -> Invocation? {
        var scanner = Scanner(line)
        return scanner.isBlankOrComment ? nil : try parse(&scanner)
    }

    /// The part of a line before its first bad byte, if that is in a comment, which may be in any
    /// encoding. Otherwise this throws `error`.
    func salvage(_ error: any Error) throws -> [UInt8] {
        guard let line = (error as? LineReader.BadLine)?.validPrefix else { throw error }
        var scanner = Scanner(line)
        if !scanner.isAtEnd, scanner.isBlankOrComment { return line }
        guard (try? parse(&scanner)) != nil, scanner.hasDroppedComment else { throw error }
        return line
    }

    private func parse(_ scanner: inout Scanner) throws(ConsoleError) -> Invocation {
        guard let command = descend(&scanner)?.command else {
            throw unknownWord(in: Scanner(scanner.bytes))
        }
        do throws(ConsoleError) {
            let texts = try command.parameters.map { parameter throws(ConsoleError) in
                try parameter.take(from: &scanner)
            }
            try command.vet?(texts)
            scanner.dropComment()
            if scanner.isAtEnd { return Invocation(command: command, texts: texts) }
            throw ConsoleError(
                command.parameters.last.map { "nothing may follow \($0.placeholder)" }
                    ?? "it takes no argument")
        } catch {
            throw ConsoleError("\(command.name): \(error)", status: error.status)
        }
    }

    /// Consumes the command words that start the line, and returns the last one's entry.
    private func descend(_ scanner: inout Scanner) -> Entry? {
        var found = scanner.take(oneOf: entries)
        while let group = found, let inner = scanner.take(oneOf: group.members) {
            found = inner
        }
        return found
    }

    private func knownWords(in scanner: Scanner) -> String {
        var (scanner, choices, words) = (scanner, entries, [String]())
        while let entry = scanner.take(oneOf: choices) {
            words.append(entry.word)
            choices = entry.members
        }
        return words.joined(separator: " ")
    }

    private func unknownWord(in start: Scanner) -> ConsoleError {
        var scanner = start
        let group = descend(&scanner)
        scanner.dropComment()
        let range = scanner.word()
        let word = scanner.text(in: range)
        let nearest = (group?.members ?? entries).listedWords.nearest(to: word)
        let hint = nearest.map { "the nearest is `\($0)`, and " } ?? ""
        guard let group else {
            var failure = ConsoleError("unknown command; \(hint)`help` lists them all")
            failure.resemblesNoCommand = nearest == nil
            return failure
        }
        let problem = word.isEmpty ? "the \(group.noun) is missing" : "unknown \(group.noun)"
        return ConsoleError(
            "\(knownWords(in: start)): \(problem); \(hint)`help \(group.word)` lists them all")
    }
}

/// How much of a line is safe to show or keep.
struct Disclosure: Equatable {
    /// The line with its secret masked; of a line that does not parse, only the known words.
    let text: String
    /// Whether it may go into the history: it parses, and nothing in it may be a secret.
    let isMemorable: Bool
    let holdsSecret: Bool
}

extension Grammar {
    /// `nil` for a blank line or a comment, which may be a password line that is commented out.
    func disclosure(of line: [UInt8]) -> Disclosure? {
        var scanner = Scanner(line)
        if scanner.isBlankOrComment { return nil }
        scanner.judgesValues = true
        let start = scanner
        guard (try? parse(&scanner)) != nil else {
            scanner = start
            // A secret may also have been typed in place of its variable's name.
            let parameters = descend(&scanner)?.command?.parameters ?? []
            let takesSecret = parameters.contains { $0.isSecret || $0.isVariable }
            return Disclosure(
                text: knownWords(in: start), isMemorable: false, holdsSecret: takesSecret)
        }
        guard let secretStart = scanner.secretStart else {
            return Disclosure(
                text: scanner.text(in: start.position..<scanner.end),
                isMemorable: scanner.isMemorable,
                holdsSecret: false)
        }
        let secret = scanner.text(in: secretStart..<scanner.end)
        let mask = ["\"\"", "''"].contains(secret) ? secret : Secret(secret).description
        return Disclosure(
            text: scanner.text(in: start.position..<secretStart) + mask, isMemorable: false,
            holdsSecret: true)
    }

    /// The ways to finish the last word of `text`.
    func completion(of text: String) -> Completion? {
        let word = String(text.reversed().prefix { !$0.isWhitespace }.reversed())
        var scanner = Scanner(Array(text.dropLast(word.count).utf8))
        let entry = descend(&scanner)
        guard let command = entry?.command else {
            let choices = (entry?.members ?? entries).listedWords
            return scanner.isAtEnd ? Completion(word: word, candidates: choices) : nil
        }
        var remaining = command.parameters[...]
        while !scanner.word().isEmpty { remaining = remaining.dropFirst() }
        return remaining.first.flatMap { Completion(word: word, candidates: $0.suggestions(word)) }
    }
}

extension [Grammar.Entry] {
    var listedWords: [String] { filter(\.isListed).map(\.word) }
}

extension Scanner {
    /// Consumes the next word if it is that of one of `entries`.
    fileprivate mutating func take(oneOf entries: [Grammar.Entry]) -> Grammar.Entry? {
        for entry in entries where take(word: entry.lowercaseWord) {
            return entry
        }
        return nil
    }
}
