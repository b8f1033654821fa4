import Files

/// Text that can be edited only at its end, by Backspace, Ctrl-W and Ctrl-U.
struct TypedText {
    private(set) var text = ""
    /// Whether a U+FFFD in the text may stand for bytes that are not UTF-8.
    private(set) var hasInvalidBytes = false

    /// What the screen shows of a secret.
    var mask: String { text.isEmpty ? "" : "********" }

    mutating func edit(with key: Key) {
        switch key {
        case .character("\u{7F}"), .character("\u{08}"):
            _ = text.popLast()
        case .character("\u{15}"):
            self = TypedText()
        case .character("\u{17}"), .sequence("\u{7F}"):
            while text.last?.isWhitespace == true { text.removeLast() }
            while text.last?.isWhitespace == false { text.removeLast() }
        case .character(let scalar) where key.isText:
            text.unicodeScalars.append(scalar)
        case .invalid:
            text += "\u{FFFD}"
            hasInvalidBytes = true
        default:
            break
        }
    }
}

/// Reads a line without libedit: a secret that is asked for, or any line on a terminal that cannot
/// move its cursor.
@MainActor
final class PlainLine: LineReading {
    private let terminal: Terminal
    private let keyboard: Keyboard
    private let canErase: Bool
    private let startsSecret: (String) -> Bool
    private var visible = TypedText()
    private var secret = TypedText()
    /// What the screen has after the prompt.
    private var shown = ""

    init(
        terminal: Terminal, keyboard: Keyboard, canErase: Bool,
        startsSecret: @escaping (String) -> Bool
    ) {
        self.terminal = terminal
        self.keyboard = keyboard
        self.canErase = canErase
        self.startsSecret = startsSecret
    }

    func read(prompt: Prompt) -> LineInput {
        redraw(prompt: prompt)
        while true {
            let text = visible.text + secret.text
            let key = keyboard.nextKey()
            switch key {
            case .character("\r"), .character("\n"):
                let hasInvalidBytes = visible.hasInvalidBytes || secret.hasInvalidBytes
                return .line(
                    InputLine(
                        text,
                        hasBadEncoding: hasInvalidBytes && text.unicodeScalars.contains("\u{FFFD}"))
                )
            case .interrupt:
                finish(showing: "")
                return .interrupt(wasEmpty: text.isEmpty)
            case .character("\u{04}") where text.isEmpty, .hangUp:
                finish(showing: "")
                return .endOfInput
            case .character("\u{15}"):
                visible = TypedText()
                secret = TypedText()
            case _ where !secret.text.isEmpty || key.isText && startsSecret(visible.text):
                secret.edit(with: key)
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
