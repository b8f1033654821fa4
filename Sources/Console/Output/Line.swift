/// A line for people to read, with optional colour: `"\(name, .bold) signed in"`.
///
/// Printing escapes the control characters in all of its text, so no view can forget to.
package struct Line: ExpressibleByStringInterpolation, StringInterpolationProtocol, Sendable {
    private(set) var spans: [(text: String, tint: Tint?)] = []

    package init(literalCapacity _: Int, interpolationCount _: Int) {}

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
        spans.append((text, nil))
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
        return rows.map { "  \($0.padded(to: width), .cyan)  \($1)" }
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
