import Foundation

/// A shell in a real terminal, to type at and to look at.
package struct Tmux: Sendable {
    package struct Stall: Error, CustomStringConvertible {
        package let description: String
    }

    package let folder: Folder

    /// Runs `body` with a fresh shell, whose prompt is `$ `.
    package static func session(
        columns: Int = 80, rows: Int = 60, _ body: (Tmux) async throws -> Void
    ) async throws {
        let tmux = try Tmux(folder: Folder())
        try await tmux.command(
            #"new-session -d -x \#(columns) -y \#(rows) 'PS1="$ " exec bash --norc'"#)
        do {
            try await tmux.wait(forLastLine: "$")
            try await body(tmux)
        } catch {
            try await tmux.command("kill-server")
            throw error
        }
        try await tmux.command("kill-server")
    }

    @discardableResult
    package func command(_ arguments: String, input: String = "") async throws -> Outcome {
        try await folder.run("tmux -u -f /dev/null -S tmux.socket \(arguments)", input: input)
    }

    /// Sends text as it is, all at once: `\r` is Enter, and `\u{03}` is Ctrl-C.
    package func type(_ text: String) async throws {
        try await command(#"load-buffer - \; paste-buffer -r"#, input: text)
    }

    /// The rows of the screen and of its history, down to the last that is not blank.
    package func screen() async throws -> [String] {
        let rows = try await command("capture-pane -p -S -").output.components(separatedBy: "\n")
        return rows.reversed().drop(while: \.isEmpty).reversed()
    }

    /// A terminal gives no word of when it is done, so this looks until the screen is right.
    @discardableResult
    package func wait(for what: String, until isReady: ([String]) -> Bool) async throws -> [String]
    {
        // Looks are counted instead of seconds, because both take longer on a busy machine.
        var looksLeft = 3000
        while true {
            let rows = try await screen()
            if isReady(rows) { return rows }
            looksLeft -= 1
            guard looksLeft > 0 else {
                throw Stall(description: "Never saw \(what) on:\n\(rows.joined(separator: "\n"))")
            }
            try await Task.sleep(for: .milliseconds(10))
        }
    }

    @discardableResult
    package func wait(forLastLine line: String, after earlier: String = "") async throws -> [String]
    {
        try await wait(for: "\"\(line)\" after \"\(earlier)\"") { rows in
            rows.last == line && (earlier.isEmpty || rows.contains { $0.contains(earlier) })
        }
    }
}
