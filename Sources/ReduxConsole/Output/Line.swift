/// A line for people to read, with optional colour: `"\(name, .bold) signed in"`.
///
/// Printing escapes the control characters in all of its text, so no view can forget to.
public struct Line: ExpressibleByStringInterpolation, StringInterpolationProtocol, Sendable {
    private(set) var spans: [(text: String, tint: Tint?)] = []
    /// How far to indent the later rows, if a terminal may wrap the line at words.
    private var hangingIndent: Int?

    /// Starts an interpolation.
    public init(literalCapacity _: Int, interpolationCount: Int) {
        spans.reserveCapacity(2 * interpolationCount + 1)
    }

    /// Plain text.
    public init(stringLiteral text: String) {
        spans = [(text, nil)]
    }

    /// Ends an interpolation.
    public init(stringInterpolation line: Line) {
        self = line
    }

    /// Several lines, side by side.
    public init(joining lines: some Sequence<Line>, separator: String) {
        spans = Array(lines.map(\.spans).joined(separator: [(separator, nil)]))
    }

    /// Adds plain text.
    public mutating func appendLiteral(_ text: String) {
        if !text.isEmpty { spans.append((text, nil)) }
    }

    /// Adds text, in a tint if the output has colour.
    public mutating func appendInterpolation(_ text: String, _ tint: Tint? = nil) {
        spans.append((text, tint))
    }

    /// Adds any other value, as it prints.
    public mutating func appendInterpolation(_ value: some Any, _ tint: Tint? = nil) {
        spans.append(("\(value)", tint))
    }

    /// Adds another line, with its tints.
    public mutating func appendInterpolation(_ line: Line) {
        spans += line.spans
    }

    var plain: String {
        spans.map(\.text).joined()
    }

    /// Two indented columns.
    public static func table(_ rows: [(String, String)]) -> [Line] {
        let width = rows.map(\.0.count).max() ?? 0
        return rows.map { name, text in
            ("  \(name.padded(to: width), .cyan)  \(text)" as Line).wrapping(indent: width + 4)
        }
    }

    /// Plain text that a terminal wraps at words.
    static func prose(_ text: String) -> Line {
        Line(stringLiteral: text).wrapping()
    }

    /// This line, to be wrapped at words on a terminal. Scripts and pictures must not be.
    public func wrapping(indent: Int = 0) -> Line {
        var line = self
        line.hangingIndent = indent
        return line
    }

    /// The line as it is written to a stream: escaped, wrapped, tinted, and with its line end.
    func rendered(for theme: Theme) -> String {
        var text = ""
        for row in theme.columns.map(rows) ?? [self] {
            for span in row.spans {
                text += theme.tinted(span.text.escaped, span.tint)
            }
            text += "\n"
        }
        return text
    }

    /// The rows that the line takes on a terminal. A word too long for a row stays whole.
    func rows(columns: Int) -> [Line] {
        guard let hangingIndent, plain.count > columns else { return [self] }
        let indent = columns - hangingIndent >= 20 ? hangingIndent : min(hangingIndent, 4)
        var rows: [Line] = []
        var row: Line = ""
        var gap = ""
        for span in spans {
            for (index, word) in span.text.split(separator: " ", omittingEmptySubsequences: false)
                .enumerated()
            {
                if index > 0 { gap += " " }
                if word.isEmpty { continue }
                let width = row.plain.count
                if !gap.isEmpty, width > 0, width + gap.count + word.count > columns {
                    rows.append(row)
                    row = ""
                    gap = "".padded(to: indent)
                }
                row.spans += [(gap, nil), (String(word), span.tint)]
                gap = ""
            }
        }
        return rows + [row]
    }
}

/// A colour or a weight of text.
public struct Tint: Sendable {
    /// A heavier weight.
    public static let bold = Tint(1)
    /// A fainter weight.
    public static let dim = Tint(2)
    /// The colour for errors.
    public static let red = Tint(31)
    /// The colour for success.
    public static let green = Tint(32)
    /// The colour for what is under way.
    public static let yellow = Tint(33)
    /// The colour for the past.
    public static let magenta = Tint(35)
    /// The colour for names.
    public static let cyan = Tint(36)

    private let code: Int

    private init(_ code: Int) {
        self.code = code
    }

    var escape: String { "\u{1B}[\(code)m" }
}

extension String {
    package func padded(to width: Int) -> String {
        self + String(repeating: " ", count: max(width - count, 0))
    }

    package func rightAligned(in width: Int) -> String {
        "".padded(to: width - count) + self
    }
}
