import Files
import Redux
import ReduxSupport
import TestSupport
import Testing

@testable import ReduxConsole

@MainActor
struct GrammarTests {
    enum Shade: String, CaseIterable {
        case darkRed, darkBlue
    }

    final class Box {
        var meaning: String?
    }

    let box = Box()
    let grammar: Grammar

    init() throws {
        let shade = Argument<Shade>.choice("shade").and(Argument.number("n").optional)
        grammar = try Grammar([
            Command("Übung", "") { [box] in box.meaning = "Übung" },
            Command("stop", "") { [box] in box.meaning = "stop" },
            Command("say", .text("text"), "") { [box] in box.meaning = $0 },
            Command("hide", .secret("text"), "") { [box] in box.meaning = $0.reveal() },
            Command("wait", .duration, "") { [box] in box.meaning = $0.script },
            Command("set shade", shade, "") { [box] in box.meaning = "\($0) \($1 ?? -1)" },
        ])
    }

    func parse(_ line: String) throws -> String? {
        guard let invocation = try grammar.parse(InputLine(line))?.invocation.get() else {
            return nil
        }
        if case .custom(let run) = invocation.command.meaning { try run(invocation.texts) }
        return box.meaning
    }

    @Test(
        arguments: [
            ("", nil), (" \t\u{A0}", nil), ("  # say this", nil), ("STOP\u{A0}", "stop"),
            ("\u{A0}Say\t a  b# $c \\n 'd' \"e\"\u{202F}", #"a  b# $c \n 'd' "e""#),
            (#"say """#, ""), (#"say ' a\n" '"#, #" a\n" "#),
            (#"say "\\ \" \n\r\t \u{1F986}" "#, "\\ \" \n\r\t 🦆"),
            ("say “a", "“a"), ("say \u{301}a", "\u{301}a"), ("say à", "à"),
            ("SET Shade DARKred", "darkRed -1"), (#"set shade "darkBlue" 007"#, "darkBlue 7"),
            ("wait 250ms", "250ms"), ("wait 1.5S", "1s500ms"), ("wait .5m", "30s"),
            ("wait 1000h", "1000h"),
            ("wait 3600000000ms", "1000h"), ("wait 0s", "0ms"),
            ("wait 2 min", "2m"), ("wait 5 Seconds # c", "5s"), ("wait 1m30s", "1m30s"),
            ("wait 1 hour 0.5m", "1h30s"), ("stop # c", "stop"), ("say 'a' #b", "a"),
            ("say a#", "a#"), ("Übung", "Übung"), ("üBUNG", "Übung"),
            ("set shade darkRed #1", "darkRed -1"), ("hide 'a # b'", "a # b"),
            ("wait 0.10000000000000000000001s", "100ms"),
        ] as [(String, String?)])
    func `a good line`(line: String, meaning: String?) throws {
        #expect(try parse(line) == meaning)
    }

    @Test(arguments: [
        ("sotp", "nearest is `stop`"), ("stopp", "nearest is `stop`"),
        ("set shaed", "nearest is `shade`"),
        ("set", "missing"), ("say", "TEXT is missing"), ("stop now", "takes no argument"),
        ("set shade darkRed 1 2", "nothing may follow N"),
        ("set shade green", "darkRed or darkBlue"),
        ("set shade darkRed -1", "whole number"),
        ("set shade darkRed 99999999999999999999", "whole number"),
        (#"say "a"#, "never closed"), (#"say "a\"#, "never closed"),
        ("say 'a' b", "after the closing quote"),
        (#"set shade "darkRed"1"#, "after the closing quote"), (#"say "\q""#, "unknown escape"),
        (#"say "\u{D800}""#, "Unicode scalar"), (#"say "\u{+41}""#, "Unicode scalar"),
        (#"say "\u"#, "Unicode scalar"),
        ("say # a", "in quotes"), ("hide a\t#b", "in quotes"), ("say “a b”", "curly"),
        ("say ‘a’", "curly"),
        ("wait 5", "unit"), ("wait s", "unit"), ("wait -1s", "unit"), ("wait 1e3s", "unit"),
        ("wait 1.s", "unit"), ("wait 1s1m", "unit"), ("wait 1s 1s", "unit"), ("wait 1 2s", "unit"),
        ("wait 1m30", "unit"), ("wait 1s#c", "unit"), ("set # c", "missing"),
        ("clear", "unknown command; `help`"), ("set 012345", "unknown command; `help set`"),
        ("wait 1,5s", "unit"), ("wait 1000.001h", "1000h"), ("wait 99999999999999999999h", "1000h"),
    ])
    func `a bad line`(line: String, cause: String) {
        let failure = #expect(throws: ConsoleError.self) { try parse(line) }
        #expect(failure?.description.contains(cause) == true)
    }

    nonisolated static let pieces: [String] = [
        "a", "Z", "lengthy-word", " ", "\t", "\u{A0}", "\"", "'", "\\", "#", "$", "\n", "\r", "\0",
        "\u{1B}", "\u{7F}",
        "“", "”", "é", "\u{301}", "🦆", "\u{202E}",
    ]

    @Test(arguments: 0..<300)
    func `any text, as it is printed, reads back the same`(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        let text = (0..<random.pick([0, 1, 2, 5, 12])).map { _ in random.pick(Self.pieces) }
            .joined()
        let spelled = Command.line("say", [text])
        #expect(!spelled.utf8.contains { $0 < 0x20 || $0 == 0x7F })
        #expect(try parse(spelled).map { Array($0.utf8) } == Array(text.utf8))
    }

    @Test(arguments: 0..<300)
    func `neither a message nor an echo repeats a secret or an unknown word`(seed: Int) {
        var random = SeededGenerator(seed: seed)
        let start = random.pick([
            "", "#", "hide ", "hid ", "stop ", "set ", "set shade ", "wait ", "hide '", "hide \"\\",
        ])
        let line = start + "xyzzy" + (0..<3).map { _ in random.pick(Self.pieces) }.joined()
        var shown = grammar.parse(InputLine(line))?.redactedText ?? ""
        do { _ = try parse(line) } catch { shown += "\(error)" }
        #expect(!shown.contains("yzz"))
    }

    @Test(arguments: [
        (" Hide  a b ", "Hide  ********", false, true), (#"hide """#, #"hide """#, false, true),
        ("hide 'a", "hide", false, true), ("say a ", "say a", true, false),
        ("stop  # hunter2", "stop", true, false),
        ("SET shade x", "set shade", false, false),
    ])
    func redaction(line: String, text: String, isMemorable: Bool, holdsSecret: Bool) throws {
        let parsed = try #require(grammar.parse(InputLine(line)))
        #expect(parsed.redactedText == text)
        #expect(parsed.isMemorable == isMemorable)
        #expect(parsed.holdsSecret == holdsSecret)
    }

    @Test(arguments: [
        ("# ?", true), ("stop # ?", true), ("say ?", false), ("say a # ?", false), ("st?p", false),
    ])
    func `only a comment may hold bytes that did not decode`(text: String, isAccepted: Bool) {
        let line = InputLine(text.replacing("?", with: "\u{FFFD}"), hasBadEncoding: true)
        var message: String?
        if case .failure(let error) = grammar.parse(line)?.invocation {
            message = error.description
        }
        #expect(message == (isAccepted ? nil : InputLine.Problem.badEncoding.description))
    }

    @Test(
        arguments: [
            ("ST", "stop "), ("set ", "shade "), ("set shade d", "dark"),
            ("set shade darkb", "darkBlue "),
            ("s", nil), ("set shade darkRed d", nil), ("nothing s", nil), ("hide s", nil),
        ] as [(String, String?)])
    func completion(text: String, replacement: String?) {
        #expect(grammar.completion(of: text)?.replacement == replacement)
    }
}
