import Files
import Foundation
import Redux
import ReduxSupport

extension Argument<String> {
    /// The rest of the line. The history keeps the line only if `keepsInHistory` accepts its text.
    public static func text(
        _ name: String,
        suggesting suggestions: [String] = [],
        keepsInHistory: @escaping (String) -> Bool = { _ in true }
    ) -> Argument {
        let parameter = Parameter(
            name: name, requirement: #"text, or "" for none"#, extent: .restOfLine,
            suggestions: { _ in suggestions }, isMemorable: keepsInHistory)
        return Argument(parameter, parse: { $0 }, spell: { $0 })
    }

    /// The rest of the line, completed as a path.
    public static var file: Argument {
        let parameter = Parameter(
            name: "file", requirement: "a path", extent: .restOfLine, isFile: true,
            example: "notes.txt",
            accepts: { !$0.isEmpty },
            suggestions: { word in
                let folder = word.lastIndex(of: "/").map { String(word[...$0]) } ?? ""
                let entries = (try? Path(folder).entries) ?? []
                return entries.filter { $0 == $0.escaped }.map { folder + $0 }
            })
        return Argument(parameter, parse: { $0 }, spell: { $0 })
    }

    /// One of `words`, in any case.
    public static func choice(_ name: String, of words: [String]) -> Argument {
        Argument(
            name, mustBe: words.asAlternatives, suggesting: words,
            parse: { word in
                words.first { $0 == word } ?? words.first { $0.lowercased() == word.lowercased() }
            }, spell: { $0 })
    }
}

extension Argument where Value: CaseIterable & RawRepresentable<String> {
    /// One of the type's raw values, in any case.
    public static func choice(_ name: String) -> Argument {
        choice(name, among: Array(Value.allCases)) { $0.rawValue }
    }
}

extension Argument<Secret> {
    /// The rest of the line. The command gains a form, `WORD-env NAME`, that reads a variable.
    public static func secret(_ name: String) -> Argument {
        Argument(
            Argument<String>.text(name).parameters[0], parse: { Secret($0) }, spell: { $0.reveal() }
        )
    }
}

extension Argument<Int> {
    /// A whole number that is at least `minimum`.
    public static func number(_ name: String, from minimum: Int = 0) -> Argument {
        Argument(
            name, mustBe: "a whole number" + (minimum > 0 ? ", from \(minimum)" : ""),
            parse: {
                (minimum < 0 ? Int($0) : Int(digits: $0)).flatMap { $0 >= minimum ? $0 : nil }
            },
            spell: { String($0) }
        ).changing { $0.example = String(max(minimum, 1)) }
    }
}

extension Argument<Duration> {
    /// Numbers with units, as `wait` takes them.
    public static var duration: Argument {
        let requirement = "a number and a unit, such as 250ms, 1.5s, 2 min or 1h30m, up to 1000h"
        return Argument(
            "duration", mustBe: requirement, parse: Duration.init(script:), spell: \.script
        )
        .changing {
            $0.extent = .words
            $0.example = "1.5s"
        }
    }
}

extension Argument {
    /// The default for a type that has a plain spelling.
    static var simple: Argument? {
        switch Value.self {
        case is String.Type: Argument<String>.text("text") as? Argument
        case is Secret.Type: Argument<Secret>.secret("secret") as? Argument
        case is Secret?.Type:
            Argument<Secret>.secret("secret").map(
                { Secret??.some($0) }, back: { (secret: Secret?) in secret ?? "" }) as? Argument
        case is Int.Type: Argument<Int>.number("n", from: .min) as? Argument
        case is Bool.Type:
            Argument<Bool>.choice("value", among: [true, false], word: { String($0) }) as? Argument
        default:
            ((Value.self as? any CaseIterable.Type)?.allCases as? [Value]).map { cases in
                choice("value", among: cases) {
                    ($0 as? any RawRepresentable)?.rawValue as? String ?? "\($0)"
                }
            }
        }
    }

    /// The argument for a field of any other type, which is only ever compared as text.
    static var described: Argument {
        let parameter = Parameter(
            name: "value", requirement: "text, just as `state` shows it", extent: .restOfLine)
        return Argument(parameter, parse: { _ in nil }, spell: spelling)
    }

    /// The default for a payload, which is its plain spelling or else JSON.
    static var standard: Argument? {
        if let type = Value.self as? any AnyOptional.Type, let argument = type.simpleArgument {
            return argument as? Argument
        }
        if let simple { return simple }
        guard let type = Value.self as? any Codable.Type else { return nil }
        let encoder = JSONEncoder()
        let decoder = JSONDecoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        encoder.nonConformingFloatEncodingStrategy = .convertToString(
            positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
        decoder.nonConformingFloatDecodingStrategy = .convertFromString(
            positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
        return Argument(
            "json", mustBe: "JSON for \(type)",
            parse: { text in
                // An optional payload would take the `nil` of `try?` for a value.
                do { return try decoder.decode(type, from: Data(text.utf8)) as? Value } catch {
                    return nil
                }
            },
            spell: { value in
                let json = (value as? any Encodable).flatMap { try? encoder.encode($0) }
                return String(decoding: json ?? Data(), as: UTF8.self)
            }
        ).changing { $0.extent = .restOfLine }
    }

    static func choice(_ name: String, among values: [Value], word: @escaping (Value) -> String)
        -> Argument
    {
        let words = values.map(word)
        return Argument<String>.choice(name, of: words).map(
            { words.firstIndex(of: $0).map { values[$0] } }, back: word)
    }
}

private protocol AnyOptional {
    /// An `Argument<Self>` that may be left out, if the wrapped type has a plain spelling.
    static var simpleArgument: Any? { get }
}

extension Optional: AnyOptional {
    fileprivate static var simpleArgument: Any? { Argument<Wrapped>.simple.map(\.optional) }
}

extension [String] {
    /// The words as "a, b or c".
    var asAlternatives: String {
        guard let last, count > 1 else { return first ?? "" }
        return dropLast().joined(separator: ", ") + " or " + last
    }
}
