import Files
import LineEditor
import Redux

/// Reads lines by a table of commands.
@MainActor
package struct Grammar<Meaning> {
    let commands: [Command<Meaning>]

    package init(_ commands: [Command<Meaning>]) {
        self.commands = commands
    }

    /// What a line of valid UTF-8 means; `nil` if it is blank or a comment.
    package func parse(_ line: [UInt8]) throws(Failure) -> Meaning? {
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

    private func parse(_ scanner: inout Scanner) throws(Failure) -> Meaning {
        guard let command = descend(&scanner), let parse = command.parse else {
            throw unknownWord(in: Scanner(scanner.bytes))
        }
        do throws(Failure) {
            let meaning = try parse(&scanner)
            scanner.dropComment()
            if scanner.isAtEnd { return meaning }
            throw Failure(
                command.parameters.last.map { "nothing may follow \($0.name)" }
                    ?? "it takes no argument")
        } catch {
            throw Failure("\(knownWords(in: Scanner(scanner.bytes))): \(error.message)")
        }
    }

    /// Consumes the command words that start the line, and returns the last one's command.
    private func descend(_ scanner: inout Scanner) -> Command<Meaning>? {
        var found = scanner.take(oneOf: commands)
        while let group = found, group.parse == nil,
            let inner = scanner.take(oneOf: group.subcommands)
        {
            found = inner
        }
        return found
    }

    private func knownWords(in scanner: Scanner) -> String {
        var (scanner, choices, words) = (scanner, commands, [String]())
        while let command = scanner.take(oneOf: choices) {
            words.append(command.word)
            choices = command.subcommands
        }
        return words.joined(separator: " ")
    }

    private func unknownWord(in start: Scanner) -> Failure {
        var scanner = start
        let group = descend(&scanner)
        scanner.dropComment()
        let range = scanner.word()
        let word = scanner.text(in: range)
        let nearest = (group?.subcommands ?? commands).map(\.word).nearest(to: word)
        let hint = nearest.map { "the nearest is `\($0)`, and " } ?? ""
        guard let group else {
            var failure = Failure("unknown command; \(hint)`help` lists them all")
            failure.resemblesNoCommand = nearest == nil
            return failure
        }
        let problem = word.isEmpty ? "the \(group.noun) is missing" : "unknown \(group.noun)"
        return Failure(
            "\(knownWords(in: start)): \(problem); \(hint)`help \(group.word)` lists them all")
    }
}

/// How much of a line is safe to show or keep.
package struct Disclosure: Equatable {
    /// The line with its secret masked; of a line that does not parse, only the known words.
    package let text: String
    /// Whether it may go into the history: it parses, and nothing in it may be a secret.
    package let isMemorable: Bool
    package let holdsSecret: Bool
}

extension Grammar {
    /// `nil` for a blank line or a comment, which may be a password line that is commented out.
    package func disclosure(of line: [UInt8]) -> Disclosure? {
        var scanner = Scanner(line)
        if scanner.isBlankOrComment { return nil }
        scanner.judgesValues = true
        let start = scanner
        guard (try? parse(&scanner)) != nil else {
            scanner = start
            let takesSecret = descend(&scanner)?.parameters.contains(where: \.isSecret) ?? false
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
    package func completion(of text: String) -> Completion? {
        let word = String(text.reversed().prefix { !$0.isWhitespace }.reversed())
        var scanner = Scanner(Array(text.dropLast(word.count).utf8))
        let command = descend(&scanner)
        guard let command, command.parse != nil else {
            let choices = command?.subcommands ?? commands
            return scanner.isAtEnd ? Completion(word: word, candidates: choices.map(\.word)) : nil
        }
        var remaining = command.parameters[...]
        while !scanner.word().isEmpty { remaining = remaining.dropFirst() }
        return remaining.first.flatMap { Completion(word: word, candidates: $0.suggestions(word)) }
    }
}

extension Scanner {
    /// Consumes the next word if it is that of one of `commands`.
    @MainActor
    fileprivate mutating func take<Meaning>(oneOf commands: [Command<Meaning>]) -> Command<Meaning>?
    {
        for command in commands where take(word: command.lowercaseWord) {
            return command
        }
        return nil
    }
}
