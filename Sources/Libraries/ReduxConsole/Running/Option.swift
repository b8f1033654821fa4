/// One option of the command line. Parsing and `--help` both read a list of these.
@MainActor
public struct Option {
    let name: String
    let summary: String
    /// It is `nil` if the option takes no value.
    let parameter: Parameter?
    let apply: (String) throws -> Void
    private(set) var isRecorded = false
    /// Whether a saved script must be run with it.
    private(set) var isNeededByScripts = true
    /// A second name, of one letter.
    private(set) var shortName: String?

    /// An option without a value, such as `--strict`. One that `isRecorded` changes the initial
    /// state, so a recording names it, and `replay` applies it again.
    public init(
        _ name: String, _ summary: String, isRecorded: Bool = false, apply: @escaping () -> Void
    ) {
        self.name = name
        self.summary = summary
        self.isRecorded = isRecorded
        parameter = nil
        self.apply = { _ in apply() }
    }

    /// An option with a value, such as `--seed N`. It is applied each time that it is given.
    public init<Value>(
        _ name: String, _ argument: Argument<Value>, _ summary: String,
        apply: @escaping (Value) throws -> Void
    ) {
        self.name = name
        self.summary = summary
        parameter = argument.parameters.first
        self.apply = { text in
            try argument.parameters.first?.check(text)
            try apply(argument.value(of: argument.parameters.map { _ in text }))
        }
    }

    /// The same option, for a file that the run changes. A saved script is run without it.
    package var leftOutOfScripts: Option {
        var option = self
        option.isNeededByScripts = false
        return option
    }

    func shortened(to name: String) -> Option {
        var option = self
        option.shortName = name
        return option
    }
}

@MainActor
extension [Option] {
    /// Applies the options among `arguments`, and returns them and the rest.
    ///
    /// No error repeats a value, since someone may have tried to pass a secret.
    func parse(_ arguments: [String]) throws(ConsoleError) -> (
        given: [(option: Option, value: String)], operands: [String]
    ) {
        var remaining = arguments[...]
        var given: [(option: Option, value: String)] = []
        var operands: [String] = []
        while let argument = remaining.popFirst() {
            if argument == "--" { return (given, operands + remaining) }
            guard argument.hasPrefix("-"), argument != "-" else {
                operands.append(argument)
                continue
            }
            let parts = argument.split(
                separator: "=", maxSplits: 1, omittingEmptySubsequences: false
            ).map(String.init)
            guard let option = first(where: { [$0.name, $0.shortName].contains(parts[0]) }) else {
                let typed = argument.hasPrefix("--") ? parts[0] : String(argument.prefix(2))
                let hint = map(\.name).nearest(to: typed).map { "; the nearest is \($0)" } ?? ""
                throw .usage("unknown option \(typed)\(hint)")
            }
            var value = parts.dropFirst().first
            if let parameter = option.parameter {
                if value == nil, remaining.first?.hasPrefix("--") == false {
                    value = remaining.popFirst()
                }
                guard value != nil else {
                    throw .usage("\(option.name) needs \(parameter.placeholder)")
                }
            } else if value != nil {
                throw .usage("\(option.name) takes no value")
            }
            do {
                try option.apply(value ?? "")
            } catch {
                throw .usage("\(option.name): \(error)")
            }
            given.append((option, value ?? ""))
        }
        return (given, operands)
    }

    var help: [Line] {
        Line.table(
            map { option in
                let names = [option.shortName, option.name].compactMap(\.self).joined(
                    separator: ", ")
                return (
                    names + (option.parameter.map { " " + $0.placeholder } ?? ""), option.summary
                )
            })
    }
}
