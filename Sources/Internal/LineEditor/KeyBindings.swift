import Files
import Foundation

/// What each key does: Emacs keys as a shell has them, and then what the user's `~/.editrc` binds.
struct KeyBindings {
    /// Every keymap has these. The arrows, Home, End and Delete are sent as control keys, and
    /// the editor itself clears the screen.
    private static let shared = [
        "^I complete", "^R em-inc-search-prev", "^U vi-kill-line-prev", "^W ed-delete-prev-word",
        "^A ed-move-to-beg", "^E ed-move-to-end", "^B ed-prev-char", "^F ed-next-char",
        "^P ed-prev-history", "^N ed-next-history", "^] ed-delete-next-char",
        "^^ em-next-word", "^_ ed-prev-word", "^L ed-unassigned",
    ]
    private static let emacs =
        ["bind -e", #"bind "\ex" ed-unassigned"#] + shared.map { "bind \($0)" }
    private static let vi =
        ["bind -v", "bind -a v ed-unassigned"] + shared.flatMap { ["bind \($0)", "bind -a \($0)"] }

    /// The commands that set a fresh libedit up.
    private(set) var commands: [String] = emacs

    /// Takes only the file's bindings, because its other commands could turn editing off. libedit
    /// reads each of them.
    init(program: String) {
        let path = ProcessInfo.processInfo.environment["EDITRC"] ?? "~/.editrc"
        guard var reader = try? LineReader(File(reading: path)) else { return }
        while let line = try? reader.next() {
            let text = line.text.trimmingCharacters(in: .whitespaces).trimmingPrefix(program + ":")
            let words = text.split(whereSeparator: \.isWhitespace)
            guard words.first == "bind" else { continue }
            let options = words.dropFirst().prefix { $0.hasPrefix("-") }
            // Choosing a keymap wipes every binding.
            if options.contains("-v") {
                commands = Self.vi
            } else if options.contains("-e") {
                commands = Self.emacs
            } else if words.count - options.count > 2 || options.contains("-r") {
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
            case "[1;5C", "[1;3C": "\u{1E}"
            case "[1;5D", "[1;3D": "\u{1F}"
            case "[3~": "\u{1D}"
            default: name.utf8.count == 1 ? "\u{1B}" + name : ""
            }
        return Array(keys.unicodeScalars)
    }
}
