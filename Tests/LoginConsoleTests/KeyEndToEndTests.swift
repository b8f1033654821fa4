import TestSupport
import Testing

/// What keys do to a secret, and what `.editrc` does to keys.
struct KeyEndToEndTests {
    /// Random keys for one line, and the password that they spell. The password's letters are in no
    /// other text of the screen.
    struct Typing {
        static let letters = ["ζ", "ξ", "ψ"]
        static let starts = [
            "password ", "password \u{16}", "state\u{1B}[Hpassword ", "password \u{12}",
            "password \u{1B}[D\u{1B}[F", "password \u{1B}[D\u{1B}[C", "password \u{01}\u{05}",
        ]
        static let ignored =
            "\u{01}\u{02}\u{04}\u{05}\u{06}\u{0B}\u{0C}\u{0E}\u{10}\u{12}\u{14}\u{16}\u{19}".map(
                String.init)
            + ["[A", "[B", "[C", "[D", "[H", "OF", "[3~", "[1;5D", "[15~"].map { "\u{1B}" + $0 }

        var keys: String
        var password = "ζ"

        init(isViMode: Bool, using random: inout SeededGenerator) {
            func pick(_ choices: [String]) -> String { choices.randomElement(using: &random) ?? "" }
            keys = pick(Self.starts) + password
            for _ in 0..<12 {
                switch pick(["letter", "letter", "ignored", "backspace", "escape"]) {
                case "letter":
                    let letter = pick(Self.letters)
                    keys += letter
                    password += letter
                case "backspace" where password.count > 1:
                    keys += "\u{7F}"
                    password.removeLast()
                case "escape":
                    keys += "\u{1B}" + pick(["0", "b", "x"])
                    if isViMode {
                        keys += pick(["", "dd", "ξ", "\u{7F}", "p"]) + pick(["i", "A"])
                    }
                default:
                    keys += pick(Self.ignored)
                }
            }
        }
    }

    @Test(arguments: [false, true])
    func `whatever the keys, a secret is sent as typed and is never drawn`(isViMode: Bool)
        async throws
    {
        try await prompt(editrc: isViMode ? "bind -v" : "") { tmux in
            try await tmux.command("pipe-pane 'cat >drawn'")
            var random = SeededGenerator(seed: 1)
            for number in 0..<60 {
                let typing = Typing(isViMode: isViMode, using: &random)
                try tmux.folder.write(
                    "expect password \(typing.password)\nemail \(number)@passed", to: "check")
                try await tmux.type(typing.keys + "\rsource check\r")
                let rows = try await tmux.wait(for: "the verdict on line \(number)") { rows in
                    rows.contains {
                        $0.contains("email=\(number)@passed") || $0.contains("check:1")
                    }
                }
                try #require(!rows.joined().contains("check:1"), "\(typing.keys.debugDescription)")
            }
            try await tmux.wait(for: "the log of all that was drawn") { _ in
                (try? tmux.folder.read("drawn"))?.contains("email=59@passed") == true
            }
            let drawn = try tmux.folder.read("drawn")
            #expect(!Typing.letters.contains(where: drawn.contains))
        }
    }

    @Test(arguments: ["bind ^B ed-command", "bind -v\nbind ^B ed-command", "bind -r ^B"])
    func `binding a control key leaves the arrows alone`(editrc: String) async throws {
        try await prompt(editrc: editrc) { tmux in
            try await tmux.type("stte\u{1B}[D\u{1B}ODa")
            try await tmux.wait(forLastLine: "signed out> state")
        }
    }

    @Test(arguments: ["-k left", "^[[D", #""\e[D""#, #"\\eOD"#, #"'\033[D'"#])
    func `an arrow does what editrc binds it to`(key: String) async throws {
        try await prompt(editrc: "bind \(key) ed-move-to-beg") { tmux in
            try await tmux.type("tate\u{1B}[Ds")
            try await tmux.wait(forLastLine: "signed out> state")
        }
    }

    @Test func `a key that editrc binds to an unknown command inserts nothing`() async throws {
        try await prompt(editrc: #"bind "\e[5~" no-such-command"#) { tmux in
            try await tmux.type("sta\u{1B}[5~te")
            try await tmux.wait(forLastLine: "signed out> state")
        }
    }
}
