import Foundation
import Testing

@testable import ReduxConsole

struct OutputTests {
    @Test(arguments: 0...0x7F as ClosedRange<UInt8>)
    func `every ASCII character survives JSON, wherever it stands`(byte: UInt8) throws {
        for place in 0...17 {
            var bytes = [UInt8](repeating: UInt8(ascii: "a"), count: 18)
            bytes[place] = byte
            let text = String(decoding: bytes, as: UTF8.self)
            let written = Array(JSONValue.string(text).line.utf8)
            #expect(try JSONDecoder().decode(String.self, from: Data(written)) == text)
            #expect(!written.contains(0x7F))
        }
    }

    @Test func `control characters and reordering marks are escaped`() {
        #expect("a\u{1B}[2J\u{9B}\u{202E}\n\\é".escaped == #"a\u{1B}[2J\u{9B}\u{202E}\n\é"#)
    }

    @Test(arguments: ["\u{200B}", "\u{AD}", "\u{FE0F}", "\u{3164}", "\u{A0}", "\u{E0041}"])
    func `an invisible character is escaped, and reads back from JSON`(text: String) throws {
        #expect(text.escaped.hasPrefix("\\u{") && text.asArgument == "\"\(text.escaped)\"")
        let written = Array(JSONValue.string(text).line.utf8)
        #expect(written.allSatisfy { $0 < 0x80 })
        #expect(try JSONDecoder().decode(String.self, from: Data(written)) == text)
    }

    @Test func `lines and tables wrap at words, unless they are verbatim`() {
        let row = Line.table([("name", "one two three four five six seven")])[0]
        #expect(
            row.rows(columns: 28).map(\.plain) == [
                "  name  one two three four", "        five six seven",
            ])
        #expect(
            ("a lengthy-word b" as Line).rows(columns: 5).map(\.plain) == [
                "a", "lengthy-word", "b",
            ])
        #expect(Line.verbatim("email a b").rows(columns: 5).count == 1)
    }

    @Test func `a word stays whole across tints, and gives up its indent to fit`() {
        let line: Line = "Signed in as \("a@example.com", .bold)."
        #expect(line.rows(columns: 26).map(\.plain) == ["Signed in as", "a@example.com."])
        #expect(
            line.wrapping(indent: 4).rows(columns: 16).map(\.plain) == [
                "Signed in as", "  a@example.com.",
            ])
    }

    @Test(
        arguments: [
            (true, ["TERM": "xterm"], true), (false, ["TERM": "xterm"], false),
            (true, ["TERM": "dumb"], false),
            (true, [:], false), (true, ["TERM": "xterm", "NO_COLOR": "1"], false),
            (true, ["TERM": "xterm", "NO_COLOR": ""], true),
        ] as [(Bool, [String: String], Bool)])
    func colour(isTerminal: Bool, environment: [String: String], hasColor: Bool) {
        #expect(Theme(isTerminal: isTerminal, environment: environment).hasColor == hasColor)
    }
}
