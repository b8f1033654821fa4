import Redux
import ReduxSupport

/// What has been typed at the prompt, as the lines of a script. It keeps no secret.
struct Transcript {
    private(set) var lines: [String] = []
    /// The environment variables that the lines read, each with where it was first typed.
    private(set) var variables: [(name: String, use: String)] = []
    /// Whether launching changed the state, as a script's launch may not.
    var didLaunchChangeState = false
    /// The files that this run has saved, and so may replace.
    var savedPaths: Set<String> = []

    private let program: String
    /// The key is a hash of each secret, which is seeded afresh for each process.
    private var variablesBySecret: [Int: String] = [:]
    private var variableNames: Set<String> = []
    /// The last number that was given to a variable, by the name that the number follows.
    private var lastNumbers: [String: Int] = [:]
    private var lastTime: Int64?

    /// `start` is `nil` if time makes no difference before the first line.
    init(program: String, start: Duration?) {
        self.program = program
        lastTime = start?.wholeMilliseconds
    }

    /// The `wait` from the last line to `time`, if there is any.
    func wait(until time: Duration) -> [String] {
        guard let lastTime, time.wholeMilliseconds > lastTime else { return [] }
        // A line can wait no longer than this.
        let longest: Int64 = 1000 * 3_600_000
        return stride(from: time.wholeMilliseconds - lastTime, to: 0, by: -Int(longest)).map {
            "wait \(Duration.milliseconds(min($0, longest)).script)"
        }
    }

    /// Adds a line that was typed at `time`; `nil` if time makes no difference to it.
    mutating func add(_ invocation: Invocation, at time: Duration?) {
        if let time { lines += wait(until: time) }
        lastTime = time?.wholeMilliseconds
        let command = invocation.command
        let hasSecret = zip(command.parameters, invocation.texts).contains {
            $0.isSecret && $1?.isEmpty == false
        }
        let texts = zip(command.parameters, invocation.texts).map { parameter, text -> String? in
            guard let text, parameter.isVariable || (parameter.isSecret && hasSecret) else {
                return text
            }
            let name = parameter.isVariable ? text : variable(for: Secret(text), in: command)
            if variableNames.insert(name).inserted {
                let earlier = lines.last { !$0.hasPrefix("wait ") }.map { ", after `\($0)`" }
                variables.append((name, "for `\(command.name)`" + (earlier ?? "")))
            }
            return name
        }
        lines.append(Command.line(command.name + (hasSecret ? "-env" : ""), texts))
    }

    private mutating func variable(for secret: Secret, in command: Command) -> String {
        let key = Array(secret.reveal().utf8).hashValue
        if let name = variablesBySecret[key] { return name }
        let words = "\(program) \(command.words.last ?? "")".uppercased().split {
            !($0.isASCII && ($0.isLetter || $0.isNumber))
        }
        let stem = (words.first?.first?.isLetter == true ? words : ["APP"] + words).joined(
            separator: "_")
        var name = stem
        while variableNames.contains(name) {
            lastNumbers[stem, default: 1] += 1
            name = "\(stem)_\(lastNumbers[stem, default: 1])"
        }
        variablesBySecret[key] = name
        return name
    }
}
