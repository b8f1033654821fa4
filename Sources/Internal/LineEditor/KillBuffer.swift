/// What Ctrl-Y brings back. It stands in for libedit's own, which cannot be made to forget.
struct KillBuffer {
    typealias Text = [Unicode.Scalar]

    /// Ctrl-K, Ctrl-U, Ctrl-W, Alt-D and Alt-Backspace.
    private static let killKeys: [Key] = [
        .character("\u{0B}"), .character("\u{15}"), .character("\u{17}"), .sequence("d"),
        .sequence("\u{7F}"),
    ]

    /// Whether text that is killed from a line may be kept.
    private let mayKeep: (String) -> Bool
    private(set) var text: Text = []
    private var lineBeforeKill: Text?

    init(mayKeep: @escaping (String) -> Bool = { _ in true }) {
        self.mayKeep = mayKeep
    }

    /// Takes note of a key, and of the line as the key before it left it.
    mutating func note(
        _ key: Key, on currentLine: @autoclosure () -> (beforeCursor: Text, afterCursor: Text)
    ) {
        let isKill = Self.killKeys.contains(key)
        guard isKill || lineBeforeKill != nil else { return }
        let line = currentLine()
        // A kill leaves the cursor where the text was.
        let killed = lineBeforeKill.take().map { old in
            let rest = old.dropFirst(line.beforeCursor.count).dropLast(line.afterCursor.count)
            return (text: rest, from: old)
        }
        if let killed, !killed.text.isEmpty {
            // Typed again, a tab would complete a word.
            text =
                mayKeep(String(scalars: killed.from))
                ? killed.text.map { $0 < " " ? " " : $0 } : []
        }
        if isKill { lineBeforeKill = line.beforeCursor + line.afterCursor }
    }
}
