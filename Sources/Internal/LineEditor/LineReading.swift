import Files

/// What came of asking for a line.
package enum LineInput {
    case line(InputLine)
    /// Ctrl-C, which threw away whatever had been typed.
    case interrupt(wasEmpty: Bool)
    case endOfInput

}

/// The text before the cursor on an empty line.
package struct Prompt: Equatable, Sendable {
    let label: String
    /// The escape sequence that colours the label, if any.
    let color: String?

    package init(_ label: String, color: String? = nil) {
        self.label = label
        self.color = color
    }

    var plain: String { label + " " }

    /// `marker` brackets each escape for libedit, which drops a reset that ends the prompt.
    func styled(marker: String = "") -> String {
        color.map { "\(marker)\($0)\(marker)\(label)\(marker)\u{1B}[0m\(marker) " } ?? plain
    }
}

/// A line that is being typed, and that can make way for output.
@MainActor
protocol LineReading: AnyObject {
    /// Draws the prompt, and reads keys until the line is done.
    func read(prompt: Prompt) -> LineInput
    /// Ends a line that was accepted, and leaves `replacement` on the screen instead if there is one.
    func finish(showing replacement: String?)
    func erase()
    func redraw(prompt: Prompt)
}
