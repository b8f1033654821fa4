import CEditline
import Files
import Foundation

/// libedit, fed with keys from a ``Keyboard``.
@MainActor
final class Editline: LineReading {
    /// Completes the text before the cursor, when Tab is pressed.
    var complete: (String) -> Completion? = { _ in nil }
    /// Shows the choices when Tab can add nothing.
    var list: ([String]) -> Void = { _ in }
    /// Whether a secret is what follows this text.
    var startsSecret: (String) -> Bool = { _ in false }
    let bindings: KeyBindings

    /// The editor is `nil` between lines.
    private var editor: OpaquePointer?
    private let history: OpaquePointer?
    /// libedit would complain of a binding that it does not know before every line.
    private let errors = fopen("/dev/null", "w")
    private let program: String
    private let terminal: Terminal
    private let keyboard: Keyboard
    private var prompt = Prompt("")
    fileprivate var promptText: UnsafeMutablePointer<CChar>?
    private var pendingKeys: [Unicode.Scalar] = []
    private var hasInvalidBytes = false
    /// How the line has ended, if libedit did not end the line itself.
    private var ending: LineInput?
    /// libedit knows nothing of the secret. While there is one, this class draws the line, and
    /// whatever follows libedit's cursor is left out.
    private var secret: SecretEntry
    /// The line as the screen showed it when it was accepted.
    private var acceptedLine: [Unicode.Scalar] = []

    init(program: String, terminal: Terminal, keyboard: Keyboard) {
        // libedit drops non-ASCII input unless the locale is UTF-8.
        for locale in ["", "C.UTF-8", "en_US.UTF-8"] {
            setlocale(LC_CTYPE, locale)
            if ScreenPosition.width(of: "日") == 2 { break }
        }
        history = shim_make_history(Int32(HistoryFile.lineLimit))
        bindings = KeyBindings(program: program)
        secret = SecretEntry(isViMode: bindings.isViMode)
        self.program = program
        self.terminal = terminal
        self.keyboard = keyboard
    }

    /// Frees libedit. Nothing else may be called afterwards.
    func close() {
        history_end(history)
        if let errors { fclose(errors) }
        free(promptText.take())
    }

    func remember(_ line: String) {
        shim_remember(history, line)
    }

    func resize() {
        terminal.copySizeToDecoy()
        editor.map(el_resize)
    }

    func read(prompt: Prompt) -> LineInput {
        setPrompt(prompt)
        hasInvalidBytes = false
        secret = SecretEntry(isViMode: bindings.isViMode)
        // Each line has a libedit of its own, since one would keep a mistyped password for Ctrl-Y.
        editor = makeEditor()
        defer { editor.take().map(el_end) }
        var count: Int32 = 0
        let characters = editor.flatMap { el_wgets($0, &count) }
        if let ending = ending.take() {
            // When a search is interrupted, libedit draws the prompt once more.
            terminal.erase(rowsAbove: 0)
            if case .line = ending { terminal.write(styled(acceptedLine) + "\n") }
            return ending
        }
        guard let characters, count > 0 else {
            terminal.write("\n")
            return .endOfInput
        }
        var line = Self.scalars(from: characters, to: characters + Int(count))
        if line.last == "\n" { line.removeLast() }
        acceptedLine = line
        return .line(secret.line(after: String(scalars: line), hasInvalidBytes: hasInvalidBytes))
    }

    func erase() {
        let (before, after) = shownLine
        terminal.erase(rowsAbove: position(after: before).cursorRow(on: after.first))
    }

    func redraw(prompt: Prompt) {
        setPrompt(prompt)
        draw()
    }

    func finish(showing replacement: String?) {
        guard let replacement else { return }
        terminal.erase(rowsAbove: position(after: acceptedLine).row + 1)
        terminal.write(prompt.styled() + replacement + "\n")
    }

    private func makeEditor() -> OpaquePointer? {
        terminal.copySizeToDecoy()
        guard let editor = el_init(program, terminal.decoyInput, terminal.output, errors)
        else { return nil }
        shim_attach_history(editor, history)
        shim_set_owner(editor, Unmanaged.passUnretained(self).toOpaque())
        installCallbacks(in: editor)
        for command in bindings.commands {
            shim_configure(editor, command)
        }
        return editor
    }

    private func draw() {
        guard !secret.isEmpty else { return shim_refresh(editor) }
        // The space takes the cursor to the next row if the mask has filled this row.
        terminal.write(styled(shownLine.beforeCursor) + " \u{08}")
    }

    private func styled(_ line: [Unicode.Scalar]) -> String {
        prompt.styled() + String(scalars: line)
    }

    /// Hands a key to the secret, and returns whether libedit must not get the key.
    private func takeAsSecret(_ key: Key) -> Bool {
        var edited = secret
        let isTaken = edited.take(
            key, isNext: startsSecret(String(scalars: currentLine.beforeCursor)))
        let isRedrawn = edited.mask != secret.mask
        if isRedrawn { erase() }
        secret = edited
        if isRedrawn { draw() }
        return isTaken
    }

    private func acceptSecret() {
        let command = String(scalars: currentLine.beforeCursor)
        ending = .line(secret.line(after: command, hasInvalidBytes: hasInvalidBytes))
        acceptedLine = shownLine.beforeCursor
        erase()
    }

    private func position(after text: [Unicode.Scalar]) -> ScreenPosition {
        ScreenPosition(columns: terminal.columns, text: prompt.plain.unicodeScalars + text)
    }

    private func setPrompt(_ prompt: Prompt) {
        self.prompt = prompt
        free(promptText)
        promptText = strdup(prompt.styled(marker: "\u{01}"))
    }

    /// The line as the screen shows it.
    private var shownLine: (beforeCursor: [Unicode.Scalar], afterCursor: [Unicode.Scalar]) {
        guard !secret.isEmpty else { return currentLine }
        let command = currentLine.beforeCursor.map { ScreenPosition.width(of: $0) < 0 ? " " : $0 }
        return (command + secret.mask.unicodeScalars, [])
    }

    /// The line as libedit has it.
    private var currentLine: (beforeCursor: [Unicode.Scalar], afterCursor: [Unicode.Scalar]) {
        guard let line = el_wline(editor)?.pointee, let start = line.buffer,
            let cursor = line.cursor, let end = line.lastchar
        else { return ([], []) }
        return (Self.scalars(from: start, to: cursor), Self.scalars(from: cursor, to: end))
    }

    private static func scalars(
        from start: UnsafePointer<wchar_t>,
        to end: UnsafePointer<wchar_t>
    ) -> [Unicode.Scalar] {
        UnsafeBufferPointer(start: start, count: max(end - start, 0)).map {
            Unicode.Scalar(UInt32(truncatingIfNeeded: $0)) ?? "\u{FFFD}"
        }
    }

    /// The next character for libedit, or `nil` to make it give up the line.
    fileprivate func nextCharacter() -> Unicode.Scalar? {
        while pendingKeys.isEmpty, ending == nil {
            let key = keyboard.nextKey()
            if takeAsSecret(key) { continue }
            switch key {
            case .character("\u{0C}"):
                // The line goes first, because a terminal may copy the screen to its scrollback.
                erase()
                terminal.clearScreen()
                draw()
            case .character("\r") where !secret.isEmpty, .character("\n") where !secret.isEmpty:
                acceptSecret()
            case .character(let scalar): return scalar
            case .invalid:
                hasInvalidBytes = true
                return "\u{FFFD}"
            case .sequence(let name): pendingKeys = bindings.keys(forSequence: name)
            case .hangUp: ending = .endOfInput
            case .interrupt:
                let (before, after) = shownLine
                ending = .interrupt(wasEmpty: before.isEmpty && after.isEmpty)
                erase()
            }
        }
        return pendingKeys.isEmpty ? nil : pendingKeys.removeFirst()
    }

    fileprivate func completeWord() -> Int32 {
        let completion = complete(String(scalars: currentLine.beforeCursor))
        // More input already waiting means a paste. There, a tab that finishes no word is text.
        if terminal.hasInput(), completion?.isOfWholeWord ?? true {
            el_insertstr(editor, "\t")
            return CC_REFRESH
        }
        guard let completion else { return CC_ERROR }
        guard let replacement = completion.replacement else {
            list(completion.choices)
            return CC_NORM
        }
        el_deletestr(editor, Int32(completion.word.unicodeScalars.count))
        el_insertstr(editor, replacement)
        return CC_REFRESH
    }
}

/// C callbacks must be written outside the main actor, though libedit calls them on its thread.
private func installCallbacks(in editor: OpaquePointer) {
    shim_set_prompt(editor, 1) { editor in
        // A pointer is not Sendable, so it leaves the actor as an address.
        withOwner(of: editor) { Int(bitPattern: $0.promptText) }
            .flatMap(UnsafeMutablePointer.init(bitPattern:))
    }
    shim_set_reader(editor) { editor, character in
        guard let scalar = withOwner(of: editor, { $0.nextCharacter() }) else { return -1 }
        character?.pointee = wchar_t(scalar.value)
        return 1
    }
    shim_set_completer(editor) { editor, _ in
        UInt8(withOwner(of: editor) { $0.completeWord() } ?? CC_ERROR)
    }
}

private func withOwner<Value: Sendable>(
    of editor: OpaquePointer?,
    _ body: @MainActor (Editline) -> Value?
) -> Value? {
    guard let pointer = shim_owner(editor) else { return nil }
    let owner = Unmanaged<Editline>.fromOpaque(pointer).takeUnretainedValue()
    return MainActor.assumeIsolated { body(owner) }
}
