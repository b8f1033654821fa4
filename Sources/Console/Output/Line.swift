/// A line for people to read, with optional colour: `"\(name, .bold) signed in"`.
///
/// Printing escapes the control characters in all of its text, so no view can forget to.
package struct Line: ExpressibleByStringInterpolation, StringInterpolationProtocol, Sendable {
    private(set) var spans: [(text: String, tint: Tint?)] = []
    /// Set if a terminal may wrap the line at words: how far to indent the later rows.
    private var hangingIndent: Int?

    package init(literalCapacity _: Int, interpolationCount: Int) {
        spans.reserveCapacity(2 * interpolationCount + 1)
    }

    package init(stringLiteral text: String) {
        spans = [(text, nil)]
    }

    package init(stringInterpolation line: Line) {
        self = line
    }

    package init(joining lines: some Sequence<Line>, separator: String) {
        spans = Array(lines.map(\.spans).joined(separator: [(separator, nil)]))
    }

    package mutating func appendLiteral(_ text: String) {
        if !text.isEmpty { spans.append((text, nil)) }
    }

    package mutating func appendInterpolation(
        _ value: some CustomStringConvertible, _ tint: Tint? = nil
    ) {
        spans.append((value.description, tint))
    }

    package mutating func appendInterpolation(_ line: Line) {
        spans += line.spans
    }

    package var plain: String {
        spans.map(\.text).joined()
    }

    /// Two indented columns.
    package static func table(_ rows: [(String, String)]) -> [Line] {
        let width = rows.map(\.0.count).max() ?? 0
        return rows.map { name, text in
            ("  \(name.padded(to: width), .cyan)  \(text)" as Line).wrapping(indent: width + 4)
        }
    }

    /// Plain text that a terminal wraps at words.
    package static func prose(_ text: String) -> Line {
        Line(stringLiteral: text).wrapping()
    }

    /// This line, to be wrapped at words on a terminal. Scripts and pictures must not be.
    package func wrapping(indent: Int = 0) -> Line {
        var line = self
        line.hangingIndent = indent
        return line
    }

    /// The rows that the line takes on a terminal. A word too long for a row stays whole.
    func rows(columns: Int) -> [Line] {
        guard let hangingIndent, plain.count > columns else { return [self] }
        let indent = columns - hangingIndent >= 20 ? hangingIndent : min(hangingIndent, 4)
        var (rows, row, gap) = ([Line](), "" as Line, "")
        for span in spans {
            for (index, word) in span.text.split(separator: " ", omittingEmptySubsequences: false)
                .enumerated()
            {
                if index > 0 { gap += " " }
                if word.isEmpty { continue }
                let width = row.plain.count
                if !gap.isEmpty, width > 0, width + gap.count + word.count > columns {
                    rows.append(row)
                    (row, gap) = ("", "".padded(to: indent))
                }
                row.spans += [(gap, nil), (String(word), span.tint)]
                gap = ""
            }
        }
        return rows + [row]
    }
}

/// An ANSI text attribute.
package enum Tint: Int, Sendable {
    case bold = 1
    case dim = 2
    case red = 31
    case green = 32
    case yellow = 33
    case magenta = 35
    case cyan = 36

    var escape: String { "\u{1B}[\(rawValue)m" }
}

extension String {
    package func padded(to width: Int) -> String {
        self + String(repeating: " ", count: max(width - count, 0))
    }

    package func rightAligned(in width: Int) -> String {
        "".padded(to: width - count) + self
    }
}
