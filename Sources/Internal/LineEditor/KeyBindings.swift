import Files
import Foundation

/// What each key does: Emacs keys as a shell has them, and then what the user's `~/.editrc` binds.
struct KeyBindings {
    /// These libedit functions would put the line where it cannot be masked: in the scrollback, in a
    /// comment or in a file. `ed-command` could run any of them.
    private static let unsafeFunctions = [
        "ed-clear-screen", "ed-command", "vi-comment-out", "vi-histedit",
    ]

    /// Every keymap has these. The arrows, Home, End and Delete (`^]`) are sent as control keys, and
    /// the editor itself clears the screen.
    private static let shared = [
        "^I complete", "^R em-inc-search-prev", "^U vi-kill-line-prev", "^W ed-delete-prev-word",
        "^A ed-move-to-beg", "^E ed-move-to-end", "^B ed-prev-char", "^F ed-next-char",
        "^P ed-prev-history", "^N ed-next-history", "^] ed-delete-next-char",
        "^L ed-unassigned",
    ]
    private static let emacs =
        ["bind -e", #"bind "\ex" ed-unassigned"#, #"bind "\eX" ed-unassigned"#]
        + shared.map { "bind \($0)" }
    private static let vi =
        ["bind -v"] + ["v", ":", "'#'"].map { "bind -a \($0) ed-unassigned" }
        + shared.flatMap { ["bind \($0)", "bind -a \($0)"] }

    /// The commands that set a fresh libedit up.
    private(set) var commands: [String] = emacs

    /// Takes only the file's bindings, because its other commands could turn echo on or editing off.
    init(program: String) {
        let path = ProcessInfo.processInfo.environment["EDITRC"] ?? "~/.editrc"
        guard var reader = try? LineReader(File(reading: path)) else { return }
        while let line = try? reader.next() {
            let text = line.text.trimmingCharacters(in: .whitespaces).trimmingPrefix(program + ":")
            let words = text.filter { !#"'"\"#.contains($0) }.split(whereSeparator: \.isWhitespace)
            guard words.first == "bind",
                !Self.unsafeFunctions.contains(where: words.joined().contains)
            else { continue }
            // Choosing a keymap wipes every binding.
            if words.contains("-v") {
                commands = Self.vi
            } else if words.contains("-e") {
                commands = Self.emacs
            } else if words.count(where: { !$0.hasPrefix("-") }) > 2 || words.contains("-r") {
                // With fewer words, `bind` would print a list before every line.
                commands.append(String(text))
            }
        }
    }

    /// The keys that libedit knows an escape sequence by. It would insert the tail of one that it
    /// does not know, so those become nothing.
    static func keys(forSequence name: String) -> [Unicode.Scalar] {
        let keys =
            switch name {
            case "[A", "OA": "\u{10}"
            case "[B", "OB": "\u{0E}"
            case "[C", "OC": "\u{06}"
            case "[D", "OD": "\u{02}"
            case "[H", "OH", "[1~", "[7~": "\u{01}"
            case "[F", "OF", "[4~", "[8~": "\u{05}"
            case "[1;5C", "[1;3C": "\u{1B}f"
            case "[1;5D", "[1;3D": "\u{1B}b"
            case "[3~": "\u{1D}"
            default: name.utf8.count == 1 ? "\u{1B}" + name : ""
            }
        return Array(keys.unicodeScalars)
    }
}
