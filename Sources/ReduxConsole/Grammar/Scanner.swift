/// Takes words and values from one line of valid UTF-8.
///
/// No error repeats any of the line, since any of it may be a password.
struct Scanner {
    /// How much of a line a value takes, unless it is in quotes.
    enum Extent {
        case word
        /// All the words before any comment.
        case words
        /// Free text, in which `#` starts no comment.
        case restOfLine
    }

    let bytes: [UInt8]
    private(set) var position = 0
    /// Where the line ends, less trailing space and any comment that has been dropped.
    private(set) var end: Int
    private(set) var hasDroppedComment = false
    /// Where a secret argument starts, once one has been reached.
    var secretStart: Int?
    /// Whether to work out `isMemorable`, which only the prompt needs.
    var judgesValues = false
    var isMemorable = true

    init(_ bytes: [UInt8]) {
        self.bytes = bytes
        end = bytes.count
        trimEnd()
        skipSpace()
    }

    var isAtEnd: Bool { position >= end }
    var isBlankOrComment: Bool { isAtEnd || bytes[position] == UInt8(ascii: "#") }

    /// Ends the line here, if a comment is next.
    mutating func dropComment() {
        guard !isAtEnd, isBlankOrComment else { return }
        (end, hasDroppedComment) = (position, true)
        trimEnd()
    }

    /// The place of the next word, which is empty at the end of the line.
    mutating func word() -> Range<Int> {
        let start = position
        while position < end, bytes.spaceWidth(at: position) == 0 { position += 1 }
        defer { skipSpace() }
        return start..<position
    }

    /// The next value: one quoted string, or else the text as it stands.
    mutating func value(_ extent: Extent) throws(ConsoleError) -> String {
        guard bytes[position] != UInt8(ascii: "\""), bytes[position] != UInt8(ascii: "'") else {
            let text = try quoted()
            let closedAt = position
            skipSpace()
            guard isAtEnd || (position > closedAt && (extent == .word || isBlankOrComment)) else {
                throw ConsoleError("there is text after the closing quote")
            }
            return text
        }
        let range = take(extent)
        let text = text(in: range)
        if bytes[range.lowerBound] == 0xE2, text.isInCurlyQuotes {
            throw ConsoleError("the value is in curly quotes (“…”); use straight ones")
        }
        return text
    }

    func text(in range: Range<Int>) -> String {
        bytes.withUnsafeBufferPointer { String(decoding: $0[range], as: UTF8.self) }
    }

    /// Consumes the next word if it is `lowercase`, in any case.
    mutating func take(word lowercase: [UInt8]) -> Bool {
        let stop = position + lowercase.count
        guard stop == end || (stop < end && bytes.spaceWidth(at: stop) > 0) else { return false }
        for offset in lowercase.indices {
            let byte = bytes[position + offset]
            guard lowercase[offset] == (byte &- UInt8(ascii: "A") < 26 ? byte | 0x20 : byte) else {
                return false
            }
        }
        position = stop
        skipSpace()
        return true
    }

    private mutating func take(_ extent: Extent) -> Range<Int> {
        guard extent != .restOfLine else {
            defer { position = end }
            return position..<end
        }
        var range = word()
        while extent == .words, !isBlankOrComment { range = range.lowerBound..<word().upperBound }
        return range
    }

    private mutating func trimEnd() {
        while let width = bytes.spaceWidth(endingAt: end) { end -= width }
    }

    private mutating func skipSpace() {
        while position < end, case let width = bytes.spaceWidth(at: position), width > 0 {
            position += width
        }
    }

    private mutating func take() -> UInt8? {
        guard position < end else { return nil }
        position += 1
        return bytes[position - 1]
    }

    private mutating func quoted() throws(ConsoleError) -> String {
        let quote = take()
        var content: [UInt8] = []
        while let byte = take() {
            if byte == quote { return String(decoding: content, as: UTF8.self) }
            if byte == UInt8(ascii: "\\"), quote == UInt8(ascii: "\""), let letter = take() {
                content += try escape(Unicode.Scalar(letter)).utf8
            } else {
                content.append(byte)
            }
        }
        throw ConsoleError("the quote is never closed")
    }

    private mutating func escape(_ letter: Unicode.Scalar) throws(ConsoleError) -> Unicode.Scalar {
        switch letter {
        case "\\", "\"": return letter
        case "n": return "\n"
        case "r": return "\r"
        case "t": return "\t"
        case "u":
            guard take() == UInt8(ascii: "{"),
                let close = bytes[position..<end].firstIndex(of: UInt8(ascii: "}")),
                case let digits = text(in: position..<close), digits.allSatisfy(\.isHexDigit),
                let scalar = UInt32(digits, radix: 16).flatMap(Unicode.Scalar.init)
            else {
                throw ConsoleError(#"a \u escape must be \u{HEX}, with a valid Unicode scalar"#)
            }
            position = close + 1
            return scalar
        default:
            throw ConsoleError(#"unknown escape; there are only \\ \" \n \r \t \u{HEX}"#)
        }
    }
}

extension [UInt8] {
    fileprivate func spaceWidth(endingAt end: Int) -> Int? {
        guard end > 0, !(0x21...0x7F).contains(self[end - 1]) else { return nil }
        return (1...Swift.min(3, end)).first { spaceWidth(at: end - $0) == $0 }
    }

    /// The length of the space, tab or no-break space at `index`; 0 for anything else.
    fileprivate func spaceWidth(at index: Int) -> Int {
        switch self[index] {
        case 0x20, 0x09: 1
        case 0xC2, 0xE2: noBreakSpaceWidth(at: index)
        default: 0
        }
    }

    private func noBreakSpaceWidth(at index: Int) -> Int {
        let spaces = ["\u{A0}".utf8, "\u{2007}".utf8, "\u{202F}".utf8]
        return spaces.first { self[index...].starts(with: $0) }?.count ?? 0
    }
}

extension String {
    var isInCurlyQuotes: Bool {
        let (scalars, quotes) = (unicodeScalars, "“”„‘’‚".unicodeScalars)
        guard let first = scalars.first, let last = scalars.dropFirst().last else { return false }
        return quotes.contains(first) && quotes.contains(last)
    }
}
