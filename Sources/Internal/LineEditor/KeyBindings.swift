import Files
import Foundation

/// What each key does: Emacs keys as a shell has them, and then what the user's `~/.editrc` binds.
struct KeyBindings {
    /// Every keymap has these. The editor itself clears the screen.
    private static let controlKeys = [
        "^I complete", "^R em-inc-search-prev", "^U vi-kill-line-prev", "^W ed-delete-prev-word",
        "^A ed-move-to-beg", "^E ed-move-to-end", "^B ed-prev-char", "^F ed-next-char",
        "^P ed-prev-history", "^N ed-next-history", "^L ed-unassigned",
    ]
    /// The keys that send an escape sequence, with the name that `bind -k` has for each. Terminals
    /// differ in the sequence, so the first stands for the others.
    private static let specialKeys: [(name: String?, sequences: [String], command: String)] = [
        ("up", ["[A", "OA"], "ed-prev-history"),
        ("down", ["[B", "OB"], "ed-next-history"),
        ("right", ["[C", "OC"], "ed-next-char"),
        ("left", ["[D", "OD"], "ed-prev-char"),
        ("home", ["[H", "OH", "[1~", "[7~"], "ed-move-to-beg"),
        ("end", ["[F", "OF", "[4~", "[8~"], "ed-move-to-end"),
        ("delete", ["[3~"], "ed-delete-next-char"),
        (nil, ["[1;5C"], "em-next-word"),
        (nil, ["[1;3C"], "em-next-word"),
        (nil, ["[1;5D"], "ed-prev-word"),
        (nil, ["[1;3D"], "ed-prev-word"),
    ]
    /// libedit gets this in place of a sequence's Escape. If Escape could start a binding, libedit
    /// would wait for the next key before it entered vi's command mode.
    private static let sequenceStart = "\u{9B}"

    /// The commands that set a fresh libedit up.
    private(set) var commands: [String] = []
    private(set) var isViMode = false
    private var boundSequences: Set<String> = []

    /// Takes only the file's bindings, because its other commands could turn editing off. libedit
    /// reads each of them.
    init(program: String) {
        chooseKeymap(isViMode: false)
        let path = ProcessInfo.processInfo.environment["EDITRC"] ?? "~/.editrc"
        guard var reader = try? LineReader(File(reading: path)) else { return }
        while let line = try? reader.next() {
            add(line.text.trimmingCharacters(in: .whitespaces).trimmingPrefix(program + ":"))
        }
    }

    /// The keys that libedit knows an escape sequence by. It would insert the tail of one that it
    /// does not know, so those become nothing.
    func keys(forSequence name: String) -> [Unicode.Scalar] {
        if name.utf8.count == 1 { return ["\u{1B}"] + name.unicodeScalars }
        let sequence = Self.usualForm(of: name)
        return boundSequences.contains(sequence)
            ? Array((Self.sequenceStart + sequence).unicodeScalars) : []
    }

    private mutating func add(_ line: Substring) {
        let words = line.split(whereSeparator: \.isWhitespace)
        guard words.first == "bind" else { return }
        let options = words.dropFirst().prefix { $0.hasPrefix("-") }
        if options.contains("-v") || options.contains("-e") {
            return chooseKeymap(isViMode: options.contains("-v"))
        }
        let operands = words.dropFirst(options.count + 1)
        // With fewer words, `bind` would print a list before every line.
        guard let key = operands.first, operands.count > 1 || options.contains("-r") else { return }
        guard let sequence = Self.sequence(spelled: key, isName: options.contains("-k")) else {
            return commands.append(String(line))
        }
        // The key does nothing if its binding is removed, or if libedit does not know the command.
        if options.contains("-r") || !boundSequences.contains(sequence) {
            bind(sequence, to: "ed-unassigned")
        }
        if options.contains("-r") { return }
        bind(sequence, to: line[key.endIndex...], isText: options.contains("-s"))
    }

    /// Choosing a keymap wipes every binding.
    private mutating func chooseKeymap(isViMode: Bool) {
        self.isViMode = isViMode
        commands =
            isViMode
            ? ["bind -v", "bind -a v ed-unassigned"] : ["bind -e", #"bind "\ex" ed-unassigned"#]
        boundSequences = []
        for binding in Self.controlKeys {
            bindInEveryMode(binding)
        }
        for key in Self.specialKeys {
            bind(key.sequences[0], to: key.command)
        }
        guard isViMode else { return }
        bindVi("[C", through: "\u{9C}", inserting: "vi-add", commanding: "ed-next-char")
        bindVi("[F", through: "\u{9D}", inserting: "vi-add-at-eol", commanding: "ed-move-to-end")
        commands += ["bind ^F vi-add", "bind ^E vi-add-at-eol"]
    }

    /// Lets a key reach the end of the line in vi's insert mode. libedit stops one character short,
    /// where a password would be typed in front of its space and so be shown. Only a single
    /// character can have a binding for each mode, so the sequence stands for an unused `character`.
    private mutating func bindVi(
        _ sequence: String, through character: String, inserting: String, commanding: String
    ) {
        bind(sequence, to: character, isText: true)
        commands += ["bind \(character) \(inserting)", "bind -a \(character) \(commanding)"]
    }

    private mutating func bind(
        _ sequence: String, to target: some StringProtocol, isText: Bool = false
    ) {
        boundSequences.insert(sequence)
        bindInEveryMode((isText ? "-s " : "") + "'\(Self.sequenceStart)\(sequence)' \(target)")
    }

    private mutating func bindInEveryMode(_ binding: String) {
        commands += ["bind \(binding)"] + (isViMode ? ["bind -a \(binding)"] : [])
    }

    /// The escape sequence that a `bind` line's key stands for, if the key is one.
    private static func sequence(spelled key: Substring, isName: Bool) -> String? {
        if isName { return specialKeys.first { $0.name == String(key) }?.sequences[0] }
        return key.wholeMatch(of: /["']?(?:\^\[|\\+(?:[eE]|033))([\[O][0-9;]*[A-Za-z~])["']?/)
            .map { usualForm(of: String($0.1)) }
    }

    private static func usualForm(of sequence: String) -> String {
        specialKeys.first { $0.sequences.contains(sequence) }?.sequences[0] ?? sequence
    }
}
