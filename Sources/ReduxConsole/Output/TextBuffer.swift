import Redux
import ReduxSupport

/// Bytes on their way out. Whatever a user or a server supplied goes in through an escaping method.
struct TextBuffer: ~Copyable {
    var bytes = ByteBuffer()

    var text: String { String(decoding: bytes.contents, as: UTF8.self) }

    mutating func append(_ scalar: Unicode.Scalar) {
        if scalar.isASCII {
            bytes.append(UInt8(ascii: scalar))
        } else {
            bytes.append(String(scalar))
        }
    }

    mutating func append(raw text: String) {
        bytes.append(text)
    }

    mutating func append(_ line: Line, theme: Theme) {
        guard let columns = theme.columns else {
            return append(row: line, hasColor: theme.hasColor)
        }
        for row in line.rows(columns: columns) {
            append(row: row, hasColor: theme.hasColor)
        }
    }

    private mutating func append(row: Line, hasColor: Bool) {
        for span in row.spans {
            append(tint: hasColor ? span.tint : nil) { $0.append(escaping: span.text) }
        }
        append("\n")
    }

    mutating func append(tint: Tint?, _ content: (inout TextBuffer) -> Void) {
        guard let tint else { return content(&self) }
        append(raw: tint.escape)
        content(&self)
        append(raw: "\u{1B}[0m")
    }

    /// Control and invisible characters become the escapes of a script.
    mutating func append(escaping text: String, quotes: Bool = false) {
        if !quotes, text.utf8.allSatisfy({ 0x20 <= $0 && $0 < 0x7F }) {
            return append(raw: text)
        }
        for scalar in text.unicodeScalars {
            if let escape = scalar.shortEscape, quotes || scalar.needsEscape {
                append(raw: escape)
            } else if scalar.needsEscape {
                append(raw: "\\u{\(String(scalar.value, radix: 16, uppercase: true))}")
            } else {
                append(scalar)
            }
        }
    }

    /// As a script would spell it: bare if it is one plain word, and otherwise in quotes.
    mutating func append(value: String) {
        if value.isPlainWord { return append(raw: value) }
        let isBare =
            !value.isEmpty && !value.isInCurlyQuotes
            && value.unicodeScalars.allSatisfy {
                !$0.needsEscape && !" \"'\\".unicodeScalars.contains($0)
            }
        if isBare { return append(raw: value) }
        append("\"")
        append(escaping: value, quotes: true)
        append("\"")
    }

    mutating func append(json text: String) {
        append("\"")
        defer { append("\"") }
        if text.isPlainWord { return append(raw: text) }
        for scalar in text.unicodeScalars {
            if let escape = scalar.shortEscape {
                append(raw: escape)
            } else if scalar.needsEscape {
                for unit in scalar.utf16 {
                    append(raw: "\\u" + String(0x10000 + Int(unit), radix: 16).dropFirst())
                }
            } else {
                append(scalar)
            }
        }
    }

    /// `{"email":"a@b","isLoading":false}`, without the fields that are absent.
    mutating func append(json columns: [Column], values: [String?]) {
        append("{")
        let start = bytes.count
        for case (let column, let value?) in zip(columns, values) {
            if bytes.count > start { append(",") }
            append(json: column.name)
            append(":")
            if column.isFlag { append(raw: value) } else { append(json: value) }
        }
        append("}")
    }
}

extension String {
    /// With its control and invisible characters escaped.
    var escaped: String {
        var buffer = TextBuffer()
        buffer.append(escaping: self)
        return buffer.text
    }

    /// As an argument that a script reads back as this string.
    var asArgument: String {
        var buffer = TextBuffer()
        buffer.append(value: self)
        return buffer.text
    }

    /// A quick test for the usual text, which needs no quotes or escapes: `(` to `~`, less `\`.
    fileprivate var isPlainWord: Bool {
        !isEmpty && utf8.allSatisfy { 0x28 <= $0 && $0 < 0x7F && $0 != 0x5C }
    }
}

extension Unicode.Scalar {
    /// What moves the cursor, shows as nothing, or passes for a plain space.
    fileprivate var needsEscape: Bool {
        if isASCII { return value < 0x20 || value == 0x7F }
        return isInvisible || properties.isWhitespace
            || [.control, .format].contains(properties.generalCategory)
    }

    /// The escapes that scripts and JSON share.
    fileprivate var shortEscape: String? {
        switch self {
        case "\"": #"\""#
        case "\\": #"\\"#
        case "\n": #"\n"#
        case "\r": #"\r"#
        case "\t": #"\t"#
        default: nil
        }
    }
}
