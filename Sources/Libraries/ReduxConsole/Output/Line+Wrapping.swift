import LineEditor

extension Line {
    /// The rows that the line takes on a terminal. A word too long for a row stays whole.
    func rows(columns: Int) -> [Line] {
        guard let hangingIndent, width > columns else { return [self] }
        let indent = columns - hangingIndent >= 16 ? hangingIndent : min(hangingIndent, 4)
        var rows: [Line] = []
        var row: Line = ""
        for (gap, word) in words {
            guard row.width > 0, row.width + gap + word.width > columns else {
                row = "\(row)\("".padded(to: gap))\(word)"
                continue
            }
            rows.append(row)
            // A long word gives up as much of the indent as it needs to fit.
            row = "\("".padded(to: min(indent, columns - word.width)))\(word)"
        }
        return rows + [row]
    }

    private var width: Int { plain.escaped.terminalWidth }

    /// Each word, which may have several tints, with the number of spaces before it.
    private var words: [(gap: Int, word: Line)] {
        var words: [(gap: Int, word: Line)] = []
        var gap = 0
        for (text, tint) in spans {
            for (index, piece) in text.split(separator: " ", omittingEmptySubsequences: false)
                .enumerated()
            {
                if index > 0 { gap += 1 }
                if piece.isEmpty { continue }
                if gap > 0 || words.isEmpty { words.append((exchange(&gap, with: 0), "")) }
                words[words.count - 1].word.appendInterpolation(String(piece), tint)
            }
        }
        return words
    }
}
