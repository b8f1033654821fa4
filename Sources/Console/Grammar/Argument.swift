import Files
import Redux

/// What an argument looks like, whatever its type. Help, completion and masking read this.
struct Parameter {
    let name: String
    /// What a valid value is, to finish the sentence "NAME must be …".
    let requirement: String
    var extent: Scanner.Extent = .word
    var isSecret: Bool = false
    var isOptional: Bool = false
    /// The candidates for a word that has been begun.
    var suggestions: (String) -> [String] = { _ in [] }
    /// Whether a value may go into the history. One that looks wrong may be a misplaced password.
    var isMemorable: (String) -> Bool = { _ in true }

    var usage: String { isOptional ? "[\(name)]" : name }
}

/// One argument of a command, and how to read it as a `Value`.
package struct Argument<Value> {
    var parameter: Parameter
    private let parse: (String) -> Value?
    /// The value of an optional argument that is left out.
    private var whenAbsent: Value?

    private init(_ parameter: Parameter, parse: @escaping (String) -> Value?) {
        self.parameter = parameter
        self.parse = parse
    }

    /// One word, valid if `parse` makes a value of it.
    package init(
        _ name: String,
        mustBe requirement: String,
        suggesting suggestions: [String] = [],
        parse: @escaping (String) -> Value?
    ) {
        let parameter = Parameter(name: name, requirement: requirement) { _ in suggestions }
        self.init(parameter, parse: parse)
    }

    package var optional: Argument<Value?> {
        var argument = map(Optional.some)
        argument.parameter.isOptional = true
        argument.whenAbsent = .some(nil)
        return argument
    }

    /// Keeps a line out of the history unless its value passes `test`.
    package func remembered(if test: @escaping (String) -> Bool) -> Argument {
        var argument = self
        argument.parameter.isMemorable = test
        return argument
    }

    func map<NewValue>(_ transform: @escaping (Value) -> NewValue) -> Argument<NewValue> {
        Argument<NewValue>(parameter) { parse($0).map(transform) }
    }

    func take(from scanner: inout Scanner) throws(Failure) -> Value {
        if whenAbsent != nil, parameter.extent != .restOfLine { scanner.dropComment() }
        guard !scanner.isAtEnd else {
            if let whenAbsent { return whenAbsent }
            throw Failure("\(parameter.name) is missing; it must be \(parameter.requirement)")
        }
        if parameter.isSecret { scanner.secretStart = scanner.position }
        let text = try scanner.value(parameter.extent)
        if scanner.judgesValues, !parameter.isMemorable(text) { scanner.isMemorable = false }
        return try value(of: text)
    }

    package func value(of text: String) throws(Failure) -> Value {
        guard let value = parse(text) else {
            throw Failure("\(parameter.name) must be \(parameter.requirement)")
        }
        return value
    }
}

extension Argument<String> {
    /// The rest of the line.
    package static func text(_ name: String, suggesting suggestions: [String] = []) -> Argument {
        var argument = Argument(name, mustBe: #"text, or "" for none"#, suggesting: suggestions) {
            $0
        }
        argument.parameter.extent = .restOfLine
        return argument
    }

    /// The rest of the line, completed as a path.
    package static var file: Argument {
        let parameter = Parameter(name: "FILE", requirement: "a path", extent: .restOfLine) {
            word in
            let folder = word.lastIndex(of: "/").map { String(word[...$0]) } ?? ""
            let entries = (try? Path(folder).entries) ?? []
            return entries.filter { $0 == $0.escaped }.map { folder + $0 }
        }
        return Argument(parameter) { $0.isEmpty ? nil : $0 }
    }

    /// One of `choices`, in any case.
    static func choice(_ name: String, _ choices: [String]) -> Argument {
        Argument(name, mustBe: choices.asAlternatives, suggesting: choices) { word in
            choices.first { $0 == word } ?? choices.first { $0.lowercased() == word.lowercased() }
        }
    }
}

extension Argument where Value: RawRepresentable<String> & CaseIterable {
    /// One of the type's cases, in any case.
    package static func choice(_ name: String) -> Argument {
        let words = Argument<String>.choice(name, Value.allCases.map(\.rawValue))
        return Argument(words.parameter) { (try? words.value(of: $0)).flatMap(Value.init) }
    }
}

extension Argument<Secret> {
    /// The rest of the line, kept out of messages, echoes and history.
    package static func secret(_ name: String) -> Argument {
        var argument = Argument<String>.text(name).map { Secret($0) }
        argument.parameter.isSecret = true
        return argument
    }
}

extension Argument<Int> {
    package static func number(_ name: String, from minimum: Int = 0) -> Argument {
        let requirement = "a whole number" + (minimum > 0 ? ", from \(minimum)" : "")
        return Argument(name, mustBe: requirement) { word in
            Int(digits: word).flatMap { $0 >= minimum ? $0 : nil }
        }
    }
}

extension Argument<Int?> {
    /// A whole number, or `word`, which reads as `nil`.
    static func number(_ name: String, or word: String?) -> Argument {
        let words = word.map { [$0] } ?? []
        return Argument(
            name, mustBe: (["a whole number"] + words).asAlternatives, suggesting: words
        ) {
            $0.lowercased() == word ? .some(nil) : Int(digits: $0).map(Optional.some)
        }
    }
}

extension Argument<Duration> {
    package static var duration: Argument {
        let requirement = "a number and a unit, such as 250ms, 1.5s, 2 min or 1h30m, up to 1000h"
        return Argument(
            Parameter(name: "DURATION", requirement: requirement, extent: .words),
            parse: Duration.init(script:))
    }
}

extension [String] {
    /// "a, b or c"
    var asAlternatives: String {
        guard let last, count > 1 else { return first ?? "" }
        return dropLast().joined(separator: ", ") + " or " + last
    }
}
