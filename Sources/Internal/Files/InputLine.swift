/// One line of text from a file or a keyboard, without its line end.
package struct InputLine: Equatable, Sendable {
    /// What makes a line unfit to use. No message repeats the line, since it may be a password.
    package enum Problem: Error, Equatable, CustomStringConvertible {
        case tooLong(limit: Int)
        case nul
        case badEncoding

        package var description: String {
            switch self {
            case .tooLong(let limit): "the line is longer than \(limit >> 10) KiB"
            case .nul:
                "the line holds a NUL; save it as UTF-8, or as UTF-16 with a byte-order mark"
            case .badEncoding: "the line is not valid UTF-8 (or UTF-16); save it as UTF-8"
            }
        }
    }

    /// The most bytes in a line of a script.
    package static let limit = 64 * 1024

    /// The line, with U+FFFD in place of whatever could not be decoded.
    package let text: String
    package let problem: Problem?

    init(text: String, problem: Problem?) {
        self.text = text
        self.problem = problem
    }

    /// A line that was typed. `hasBadEncoding` says that a U+FFFD in it stands for invalid bytes.
    package init(_ text: String, hasBadEncoding: Bool = false) {
        let problem: Problem? =
            text.utf8.count > Self.limit
            ? .tooLong(limit: Self.limit) : hasBadEncoding ? .badEncoding : nil
        self.init(text: text, problem: problem)
    }

    package func validText() throws(Problem) -> String {
        if let problem { throw problem }
        return text
    }
}
