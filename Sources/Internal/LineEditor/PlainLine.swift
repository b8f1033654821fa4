import Files

/// Reads a line without libedit: a secret that is asked for, or any line on a terminal that cannot
/// move its cursor.
@MainActor
final class PlainLine: LineReading {
    private let terminal: Terminal
    private let keyboard: Keyboard
    private let canErase: Bool
    private let startsSecret: (String) -> Bool
    private var visible = TypedText()
    private var secret: SecretEntry
    /// What the screen has after the prompt.
    private var shown = ""

    init(
        terminal: Terminal, keyboard: Keyboard, canErase: Bool, isViMode: Bool,
        startsSecret: @escaping (String) -> Bool
    ) {
        self.terminal = terminal
        self.keyboard = keyboard
        self.canErase = canErase
        self.startsSecret = startsSecret
        secret = SecretEntry(isViMode: isViMode)
    }

    func read(prompt: Prompt) -> LineInput {
        redraw(prompt: prompt)
        while true {
            let isEmpty = visible.text.isEmpty && secret.isEmpty
            let key = keyboard.nextKey()
            let isTaken = secret.take(key, isNext: startsSecret(visible.text))
            switch key {
            case _ where isTaken: break
            case .character("\r"), .character("\n"):
                return .line(
                    secret.line(after: visible.text, hasInvalidBytes: visible.hasInvalidBytes))
            case .interrupt:
                finish(showing: "")
                return .interrupt(wasEmpty: isEmpty)
            case .character("\u{04}") where isEmpty, .hangUp:
                finish(showing: "")
                return .endOfInput
            default:
                visible.edit(with: key)
            }
            show(maskedText)
        }
    }

    func finish(showing replacement: String?) {
        replacement.map(show)
        terminal.write("\n")
    }

    func erase() {
        if canErase { terminal.erase(rowsAbove: 0) } else { finish(showing: "") }
    }

    func redraw(prompt: Prompt) {
        terminal.write(prompt.styled())
        shown = ""
        show(maskedText)
    }

    /// A secret that was asked for shows not even a mask.
    private var maskedText: String { visible.text.isEmpty ? "" : visible.text + secret.mask }

    private func show(_ text: String) {
        let kept = zip(shown, text).prefix { $0 == $1 }.count
        let erasure = String(
            repeating: "\u{08} \u{08}", count: String(shown.dropFirst(kept)).terminalWidth)
        terminal.write(erasure + text.dropFirst(kept))
        shown = text
    }
}
