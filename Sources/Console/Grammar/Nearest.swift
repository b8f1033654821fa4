extension [String] {
    /// The word that `typed` begins or, failing that, is the fewest slips away from.
    package func nearest(to typed: String) -> String? {
        let typed = [UInt8](typed.lowercased().utf8.prefix(32))
        let scored = map { word in
            let bytes = [UInt8](word.lowercased().utf8)
            return (word, typed.count > 1 && bytes.starts(with: typed) ? 0 : slips(typed, bytes))
        }
        return scored.min { $0.1 < $1.1 }?.0
    }
}

/// Insertions, deletions, replacements, and swaps of neighbours.
private func slips(_ left: [UInt8], _ right: [UInt8]) -> Int {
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
