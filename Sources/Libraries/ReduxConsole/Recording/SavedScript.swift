import Redux
import ReduxSupport

/// The text of a script that does what was typed, with no secret in it.
struct SavedScript {
    /// An environment variable that the script reads.
    struct Variable {
        let name: String
        let secret: Secret
        /// Where it was first typed.
        let use: String
    }

    /// What a script is made from.
    struct Draft {
        let program: String
        let comment: String
        /// The lines that come before what was typed.
        let opening: [String]
        let start: Duration?
        let entries: [Transcript.Entry]
        /// The time at which the last lines are run, and those lines.
        let ending: (time: Duration?, lines: [String])
        /// What is written for each text that may be a password in the wrong place.
        let replacements: [String: String]
    }

    private(set) var variables: [Variable] = []

    private let draft: Draft
    private var body: [String] = []
    private var lastTime: Duration?
    private var variableNames: [Secret: String] = [:]
    private var takenNames: Set<String>
    /// The last number that was given to a variable, by the name that the number follows.
    private var lastNumbers: [String: Int] = [:]

    /// A secret with no stand-in is read from a variable.
    init(_ draft: Draft, standIns: [Secret: String]) {
        self.draft = draft
        lastTime = draft.start
        // A made-up name must differ from every name that was typed, earlier or later.
        takenNames = Set(draft.entries.flatMap(\.variableNames).compactMap(\.self))
        for (index, entry) in draft.entries.enumerated() {
            let isNextEarly = draft.entries.dropFirst(index + 1).first?.isBeforeAnswer == true
            wait(until: entry.time)
            if isNextEarly, !entry.isBeforeAnswer { body.append("autowait off") }
            body.append(line(for: entry, standIns: standIns))
            if entry.isBeforeAnswer, !isNextEarly { body.append("autowait on") }
        }
        wait(until: draft.ending.time)
        body += draft.ending.lines
    }

    var lines: [String] {
        let heading = variables.isEmpty ? [] : ["# It reads these environment variables:"]
        let uses = variables.map { "#   \($0.name.escaped): \($0.use)" }
        return ["# " + draft.comment] + heading + uses + draft.opening + body
    }

    var bytes: [UInt8] { Array(lines.map { $0 + "\n" }.joined().utf8) }

    private mutating func wait(until time: Duration?) {
        let earlier = exchange(&lastTime, with: time)
        guard let earlier, let time else { return }
        let milliseconds = (time - earlier).wholeMilliseconds
        // A line can wait no longer than this.
        let longest: Int64 = 1000 * 3_600_000
        body += stride(from: milliseconds, to: 0, by: -Int(longest)).map {
            "wait \(Duration.milliseconds(min($0, longest)).script)"
        }
        // A latency or a typed `wait` may end between two milliseconds.
        let rest = (time - earlier - .milliseconds(milliseconds)).components.attoseconds
        guard rest > 0 else { return }
        let places = String(1_000_000_000_000_000 + rest).dropFirst()
        body.append("wait 0.\(places.replacing(/0+$/, with: ""))ms")
    }

    private mutating func line(for entry: Transcript.Entry, standIns: [Secret: String]) -> String {
        let command = entry.invocation.command
        let usesVariables = entry.invocation.secrets.contains { standIns[$0] == nil }
        let texts = entry.invocation.texts.enumerated().map { index, text -> String? in
            guard let text else { return nil }
            let parameter = command.parameters[index]
            guard parameter.isSecret else {
                return parameter.isMemorable(text) ? text : draft.replacements[text] ?? text
            }
            guard usesVariables else { return standIns[Secret(text)] ?? "" }
            let typedName = entry.variableNames.isEmpty ? nil : entry.variableNames[index]
            return variable(for: Secret(text), typedAs: typedName, in: command)
        }
        return Command.line(command.name + (usesVariables ? "-env" : ""), texts)
    }

    private mutating func variable(
        for secret: Secret, typedAs typedName: String?, in command: Command
    )
        -> String
    {
        if let name = variableNames[secret] { return name }
        let name = typedName ?? unusedName(for: command)
        let earlier = body.last { !$0.hasPrefix("wait ") }.map { ", after `\($0)`" }
        variables.append(
            Variable(name: name, secret: secret, use: "for `\(command.name)`" + (earlier ?? "")))
        variableNames[secret] = name
        return name
    }

    private mutating func unusedName(for command: Command) -> String {
        let words = "\(draft.program) \(command.words.last ?? "")".uppercased().split {
            !($0.isASCII && ($0.isLetter || $0.isNumber))
        }
        let stem = (words.first?.first?.isLetter == true ? words : ["APP"] + words).joined(
            separator: "_")
        var name = stem
        while !takenNames.insert(name).inserted {
            lastNumbers[stem, default: 1] += 1
            name = "\(stem)_\(lastNumbers[stem, default: 1])"
        }
        return name
    }
}
