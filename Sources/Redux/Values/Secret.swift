/// A password, code or token that cannot leak by accident.
///
/// It prints, dumps and reflects as a fixed mask, or as nothing if it is empty, and it is not
/// `Codable`. Only ``reveal()`` gives the text. Memory is not wiped.
public struct Secret: Sendable {
    @usableFromInline let text: String

    /// Wraps `text`, exactly as it is.
    public init(_ text: String) {
        self.text = text
    }

    /// Whether the text is empty.
    @inlinable public var isEmpty: Bool { text.isEmpty }

    /// The text itself.
    public func reveal() -> String { text }

    @inlinable package var byteCount: Int { text.utf8.count }

    /// A stand-in that prints the same and holds nothing.
    package var masked: Secret { Secret(description) }
}

extension Secret: Hashable {
    /// Compares byte for byte, as servers do: composed and decomposed accents differ.
    @inlinable
    public static func == (left: Secret, right: Secret) -> Bool {
        left.isEmpty ? right.isEmpty : left.hasSameBytes(as: right)
    }

    @usableFromInline
    func hasSameBytes(as other: Secret) -> Bool {
        var (mine, theirs) = (text, other.text)
        return mine.withUTF8 { mine in theirs.withUTF8 { System.areEqual(mine, $0) } }
    }
}

extension Secret: ExpressibleByStringLiteral {
    /// Wraps a literal.
    public init(stringLiteral text: String) {
        self.init(text)
    }
}

extension Secret: CustomStringConvertible, CustomDebugStringConvertible, CustomReflectable {
    /// Eight asterisks whatever the length, or nothing if the secret is empty.
    public var description: String { isEmpty ? "" : "********" }

    /// The mask, in quotes.
    public var debugDescription: String { "\"\(description)\"" }

    /// A mirror with no children.
    public var customMirror: Mirror { Mirror(self, children: []) }
}
