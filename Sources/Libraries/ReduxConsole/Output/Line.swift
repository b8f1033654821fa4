/// A line for people to read, with optional colour: `"\(name, .bold) signed in"`.
///
/// Printing escapes the control characters in all of its text, so no view can forget to. A line that
/// is too long for a terminal is wrapped at words.
public struct Line: ExpressibleByStringInterpolation, StringInterpolationProtocol, Sendable {
    private(set) var spans: [(text: String, tint: Tint?)] = []
    /// How far to indent the later rows. It is `nil` if the line must not be wrapped.
    private(set) var hangingIndent: Int? = 0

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

    /// A line that is never wrapped, because someone may copy it into a file.
    static func verbatim(_ text: String) -> Line {
        var line = Line(stringLiteral: text)
        line.hangingIndent = nil
        return line
    }

    /// This line, with its later rows indented if a terminal has to wrap it.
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
