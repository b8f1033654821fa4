import Files

/// Reads a line without libedit: for a password, which libedit would draw and keep for Ctrl-Y, and
/// for a terminal that cannot move its cursor.
@MainActor
final class PlainLine: LineReading {
    private let terminal: Terminal
    private let keyboard: Keyboard
    private let echoes: Bool
    private let canErase: Bool
    private var text: String
    /// What follows the text, if this takes over a line whose cursor was not at its end.
    private let tail: String
    private var hasInvalidBytes = false

    init(
        terminal: Terminal, keyboard: Keyboard, echoes: Bool, canErase: Bool, text: String = "",
        tail: String = ""
    ) {
        self.text = text
        self.tail = tail
        self.terminal = terminal
        self.keyboard = keyboard
        self.echoes = echoes
        self.canErase = canErase
    }

    func read(prompt: Prompt) -> LineInput<InputLine> {
        redraw(prompt: prompt)
        defer { terminal.write("\n") }
        while true {
            switch keyboard.nextKey() {
            case .character("\r"), .character("\n"):
                let line = text + tail + (hasInvalidBytes ? "\u{FFFD}" : "")
                return .line(InputLine(line, hasBadEncoding: hasInvalidBytes))
            case .interrupt:
                return .interrupt(wasEmpty: text.isEmpty)
            case .character("\u{04}") where text.isEmpty, .hangUp:
                return .endOfInput
            case .character("\u{7F}"), .character("\u{08}"):
                removeCharacter()
            case .character("\u{15}"):
                while !text.isEmpty { removeCharacter() }
                hasInvalidBytes = false
            case .character("\u{17}"), .sequence("\u{7F}"):
                while text.last?.isWhitespace == true { removeCharacter() }
                while text.last?.isWhitespace == false { removeCharacter() }
            case .character(let scalar) where scalar >= " " || scalar == "\t":
                text.unicodeScalars.append(scalar)
                if echoes { terminal.write(String(scalar)) }
            case .invalid:
                hasInvalidBytes = true
            case .character, .sequence:
                break
            }
        }
    }

    func erase() {
        if canErase { terminal.erase(rowsAbove: 0) } else { terminal.write("\n") }
    }

    func redraw(prompt: Prompt) {
        terminal.write(prompt.styled() + (echoes ? text : ""))
    }

    private func removeCharacter() {
        guard let removed = text.popLast(), echoes else { return }
        let width = removed.unicodeScalars.reduce(0) { $0 + max(ScreenPosition.width(of: $1), 0) }
        terminal.write(String(repeating: "\u{08} \u{08}", count: width))
    }
}
