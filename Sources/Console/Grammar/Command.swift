/// One entry of the command table. Parsing, `help`, completion, masking and history all read it.
@MainActor
package final class Command<Meaning> {
    enum Form {
        case arguments([Parameter], parse: (inout Scanner) throws(Failure) -> Meaning)
        /// A further word picks one of the commands. `noun` is what that word is: "field".
        case group(noun: String, usage: String, [Command])
    }

    let word: String
    let summary: String
    let form: Form
    let lowercaseWord: [UInt8]

    init(_ word: String, _ summary: String, form: Form) {
        self.word = word
        self.summary = summary
        self.form = form
        lowercaseWord = Array(word.lowercased().utf8)
    }

    package convenience init(_ word: String, _ summary: String, means meaning: Meaning) {
        self.init(word, summary, form: .arguments([]) { _ in meaning })
    }

    package convenience init<Value>(
        _ word: String,
        _ argument: Argument<Value>,
        _ summary: String,
        means meaning: @escaping (Value) -> Meaning
    ) {
        let form = Form.arguments([argument.parameter]) { scanner throws(Failure) in
            try meaning(argument.take(from: &scanner))
        }
        self.init(word, summary, form: form)
    }

    package convenience init<First, Second>(
        _ word: String,
        _ first: Argument<First>,
        _ second: Argument<Second>,
        _ summary: String,
        means meaning: @escaping (First, Second) -> Meaning
    ) {
        let form = Form.arguments([first.parameter, second.parameter]) { scanner throws(Failure) in
            try meaning(first.take(from: &scanner), second.take(from: &scanner))
        }
        self.init(word, summary, form: form)
    }

    package convenience init(_ word: String, _ summary: String, commands: [Command]) {
        self.init(word, summary, form: .group(noun: "command", usage: "COMMAND", commands))
    }

    /// The word and its arguments: `wait DURATION`.
    var usage: String {
        switch form {
        case .arguments(let parameters, _):
            ([word] + parameters.map(\.usage)).joined(separator: " ")
        case .group(_, let usage, _): "\(word) \(usage)"
        }
    }

    var subcommands: [Command] {
        if case .group(_, _, let commands) = form { commands } else { [] }
    }

    var parameters: [Parameter] {
        if case .arguments(let parameters, _) = form { parameters } else { [] }
    }
}
