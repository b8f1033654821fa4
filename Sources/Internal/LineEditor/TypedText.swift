/// Text that can be edited only at its end, by Backspace, Ctrl-W and Ctrl-U.
struct TypedText {
    private(set) var text = ""
    /// Whether a U+FFFD in the text may stand for bytes that are not UTF-8.
    private(set) var hasInvalidBytes = false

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
