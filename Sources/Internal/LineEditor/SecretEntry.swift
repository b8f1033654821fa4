import Files

/// The secret that ends a line. The keys come here before they reach an editor, so no binding can
/// show, keep or change the secret.
struct SecretEntry {
    private let isViMode: Bool
    private var typed = TypedText()
    /// Whether Escape has turned the keys into vi commands, none of which edits a secret.
    private var isInCommandMode = false

    init(isViMode: Bool) {
        self.isViMode = isViMode
    }

    var isEmpty: Bool { typed.text.isEmpty }

    /// What the screen shows of the secret.
    var mask: String { isEmpty ? "" : "********" }

    /// Takes a key that belongs to the secret, and returns whether the editor must ignore that key.
    /// `isNext` says whether text at the cursor would be a secret.
    mutating func take(_ key: Key, isNext: @autoclosure () -> Bool) -> Bool {
        // Only text starts a secret, so the other keys still edit the command before the secret.
        guard !isEmpty || key.isText && isNext() else { return false }
        switch key {
        case .character("\r"), .character("\n"), .character("\u{0C}"), .interrupt, .hangUp:
            return false
        case .character("\u{15}"):
            // Ctrl-U goes on to delete the command too.
            self = SecretEntry(isViMode: isViMode)
            return false
        case .character("\u{1B}") where isViMode:
            isInCommandMode = true
        case .sequence(let name) where isViMode && name.count <= 1:
            // A command that follows Escape at once arrives as a sequence.
            isInCommandMode = !Self.insertCommands.contains(name)
        case .character(let scalar) where isInCommandMode:
            isInCommandMode = !Self.insertCommands.contains(String(scalar))
        default:
            if !isInCommandMode { typed.edit(with: key) }
        }
        return true
    }

    /// The whole line, in which the secret follows `command`.
    func line(after command: String, hasInvalidBytes: Bool) -> InputLine {
        let text = command + typed.text
        let isDoubtful = hasInvalidBytes || typed.hasInvalidBytes
        return InputLine(
            text, hasBadEncoding: isDoubtful && text.unicodeScalars.contains("\u{FFFD}"))
    }

    private static let insertCommands: Set = ["i", "I", "a", "A"]
}
