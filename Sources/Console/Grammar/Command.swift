/// One entry of the command table. Parsing, `help`, completion, masking and history all read it.
@MainActor
package final class Command<Meaning> {
    typealias Parse = (inout Scanner) throws(Failure) -> Meaning

    let word: String
    let lowercaseWord: [UInt8]
    let summary: String
    /// The word and what follows it: `wait DURATION`.
    let usage: String
    let parameters: [Parameter]
    /// `nil` for a group, where a further word picks one of the subcommands.
    let parse: Parse?
    let subcommands: [Command]
    /// What a group calls that word.
    let noun: String
    /// Further lines of this command's own help.
    private(set) var notes: [String] = []

    private init(
        _ word: String,
        _ summary: String,
        arguments: String? = nil,
        parameters: [Parameter] = [],
        subcommands: [Command] = [],
        noun: String = "",
        parse: Parse?
    ) {
        self.word = word
        self.summary = summary
        self.parameters = parameters
        self.subcommands = subcommands
        self.noun = noun
        self.parse = parse
        lowercaseWord = Array(word.lowercased().utf8)
        usage = ([word] + (arguments.map { [$0] } ?? parameters.map(\.usage))).joined(
            separator: " ")
    }

    package convenience init(_ word: String, _ summary: String, means meaning: Meaning) {
        self.init(word, summary) { _ in meaning }
    }

    package convenience init<Value>(
        _ word: String,
        _ argument: Argument<Value>,
        _ summary: String,
        means meaning: @escaping (Value) -> Meaning
    ) {
        self.init(word, summary, parameters: [argument.parameter]) { scanner throws(Failure) in
            try meaning(argument.take(from: &scanner))
        }
    }

    package convenience init<First, Second>(
        _ word: String,
        _ first: Argument<First>,
        _ second: Argument<Second>,
        _ summary: String,
        means meaning: @escaping (First, Second) -> Meaning
    ) {
        self.init(word, summary, parameters: [first.parameter, second.parameter]) {
            scanner throws(Failure) in
            try meaning(first.take(from: &scanner), second.take(from: &scanner))
        }
    }

    package convenience init(
        _ word: String,
        _ summary: String,
        arguments: String = "COMMAND",
        choosing noun: String = "command",
        among subcommands: [Command]
    ) {
        self.init(
            word, summary, arguments: arguments, subcommands: subcommands, noun: noun, parse: nil)
    }

    package func noting(_ notes: [String]) -> Command {
        self.notes = notes
        return self
    }
}
