import CEditline

/// Emacs keys, as a shell has them.
enum KeyBindings {
    static func apply(to editor: OpaquePointer) {
        // This comes first, because choosing a keymap wipes every binding.
        shim_use_emacs_keys(editor)
        let bindings: KeyValuePairs<String, String> = [
            "^I": "complete",
            "^R": "em-inc-search-prev",
            "^W": "ed-delete-prev-word",
            "\\e[3~": "ed-delete-next-char",
            "\\ex": "ed-unassigned",
            "\\eX": "ed-unassigned",
        ]
        for (key, function) in bindings {
            shim_bind(editor, key, function)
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
            case "[3~": "\u{1B}[3~"
            default: name.utf8.count == 1 ? "\u{1B}" + name : ""
            }
        return Array(keys.unicodeScalars)
    }
}
