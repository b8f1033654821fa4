import Files
import Foundation

/// What an output stream can show.
public struct Theme: Sendable {
    let hasColor: Bool
    /// Whether box drawing and emoji will come out right.
    public let hasUnicode: Bool
    /// Whether it is a terminal that obeys escape sequences.
    let canMoveCursor: Bool

    /// Whether a person is reading it at the prompt. A script's output is not, even on a terminal.
    public internal(set) var isInteractive = false

    private var file: File?

    /// How wide the terminal is just now; `nil` for any other stream.
    public var columns: Int? { file?.columns }

    init(isTerminal: Bool, environment: [String: String]) {
        func setting(_ name: String) -> String? {
            environment[name].flatMap { $0.isEmpty ? nil : $0 }
        }
        let locale = (setting("LC_ALL") ?? setting("LC_CTYPE") ?? setting("LANG") ?? "")
            .lowercased()
        canMoveCursor = isTerminal && (setting("TERM") ?? "dumb") != "dumb"
        hasColor = canMoveCursor && setting("NO_COLOR") == nil
        hasUnicode = canMoveCursor && (locale.contains("utf-8") || locale.contains("utf8"))
    }

    init(of file: File) {
        let isTerminal = file.isTerminal
        self.init(
            isTerminal: isTerminal,
            environment: isTerminal ? ProcessInfo.processInfo.environment : [:])
        self.file = isTerminal ? file : nil
    }

    func tinted(_ text: String, _ tint: Tint?) -> String {
        guard hasColor, let tint else { return text }
        return "\(tint.escape)\(text)\u{1B}[0m"
    }
}
