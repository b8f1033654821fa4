import Files
import Foundation
import TestSupport
import Testing

struct LineReaderTests {
    /// Each line, or `!` and the message for a bad one.
    func lines(_ bytes: some Sequence<UInt8>, chunkSize: Int = 1 << 16) -> [String] {
        var reader = LineReader(Array(bytes), chunkSize: chunkSize)
        var lines: [String] = []
        while true {
            do {
                guard let line = try reader.next() else { return lines }
                try lines.append(line.validText())
            } catch {
                lines.append("!\(error)")
            }
            #expect(reader.lineNumber == lines.count)
        }
    }

    @Test(arguments: 0..<200)
    func `any lines come back, however they are encoded, ended and split`(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        let expected = (0...random.pick([0, 3, 9])).map { index in
            "\(index)"
                + (0..<random.pick([0, 1, 20])).map { _ in
                    random.pick(["a", " ", "é", "日", "🦆", "\u{0A0D}"])
                }.joined()
        }
        let (encoding, mark) = random.pick([
            (String.Encoding.utf8, ""), (.utf8, "\u{FEFF}"), (.utf16LittleEndian, "\u{FEFF}"),
            (.utf16BigEndian, "\u{FEFF}"),
        ])
        let text =
            mark + expected.dropLast().map { $0 + random.pick(["\n", "\r\n", "\r"]) }.joined()
            + expected.suffix(1).joined() + random.pick(["", "\n", "\r\n", "\r"])
        let bytes = try #require(text.data(using: encoding))
        #expect(lines(bytes, chunkSize: random.pick([1, 2, 3, 7, 4096])) == expected)
    }

    @Test func `blank lines count, and an empty file has none`() {
        #expect(lines("\n\r\n\r\ra".utf8) == ["", "", "", "", "a"])
        #expect(lines([]).isEmpty)
        #expect(lines("\u{FEFF}".utf8) == [""])
    }

    @Test func `damaged UTF-16 is refused at its first line`() {
        #expect(lines([0xFF, 0xFE, 0x00, 0xD8, 0x0A, 0x00]).first?.contains("UTF-16") == true)
    }

    @Test func `files that were joined keep no byte-order mark`() {
        #expect(lines("\u{FEFF}a\n\u{FEFF}b\n".utf8) == ["a", "b"])
    }

    @Test(
        arguments: [
            ([0x61, 0xE9, 0x0A, 0x62], "UTF-8"), ([0x61, 0x00, 0x0A, 0x62], "NUL"),
            ([0xED, 0xA0, 0x80, 0x0D, 0x62], "UTF-8"),
        ] as [([UInt8], String)])
    func `a bad line names its cause, and the next is read`(bytes: [UInt8], cause: String) {
        let lines = lines(bytes)
        #expect(lines.first?.hasPrefix("!") == true && lines.first?.contains(cause) == true)
        #expect(lines.dropFirst() == ["b"])
    }

    @Test(arguments: [1000, 1 << 20])
    func `a line may have 64 KiB and no more`(chunkSize: Int) {
        let longest = String(repeating: "a", count: 65536)
        let refusal = "!the line is longer than 64 KiB"
        let text = "\(longest)\n\(longest)a\n\(longest)\(longest)\r\nb"
        #expect(lines(text.utf8, chunkSize: chunkSize) == [longest, refusal, refusal, "b"])
    }

    @Test func `an endless line is refused, and a line is returned without reading ahead`() throws {
        var readCount = 0
        var reader = LineReader {
            readCount += 1
            return readCount == 1 ? Array("a\r".utf8) : Array(repeating: 0x61, count: 4096)
        }
        #expect(try reader.next()?.text == "a")
        #expect(readCount == 1)
        #expect(try reader.next()?.problem == .tooLong(limit: 65536))
        #expect(readCount == 18)
    }
}
