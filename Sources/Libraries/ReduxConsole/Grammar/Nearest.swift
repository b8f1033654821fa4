extension [String] {
    /// The word that `typed` begins or is the fewest typing mistakes away from; `nil` if none is close.
    func nearest(to typed: String) -> String? {
        let typed = letters(of: typed)
        let scored = map { word in
            let bytes = letters(of: word)
            return (
                word, typed.count > 1 && bytes.starts(with: typed) ? 0 : editDistance(typed, bytes)
            )
        }
        let tolerance = typed.count < 3 ? 0 : typed.count < 6 ? 1 : 2
        return scored.filter { $0.1 <= tolerance }.min { $0.1 < $1.1 }?.0
    }
}

/// The letters of a word, without the dashes that make all options look alike.
private func letters(of word: String) -> [UInt8] {
    Array(word.lowercased().utf8.drop { $0 == UInt8(ascii: "-") }.prefix(32))
}

/// Counts insertions, deletions, replacements, and swaps of neighbours.
private func editDistance(_ left: [UInt8], _ right: [UInt8]) -> Int {
    var rows = [Array(0...right.count)]
    for i in left.indices {
        var row = [i + 1]
        for j in right.indices {
            var best = min(
                rows[i][j + 1] + 1, row[j] + 1, rows[i][j] + (left[i] == right[j] ? 0 : 1))
            if i > 0, j > 0, left[i] == right[j - 1], left[i - 1] == right[j] {
                best = min(best, rows[i - 1][j - 1] + 1)
            }
            row.append(best)
        }
        rows.append(row)
    }
    return rows[left.count][right.count]
}
