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

/// Counts a replaced or a moved letter as one mistake, like an inserted or a deleted one.
private func editDistance(_ left: [UInt8], _ right: [UInt8]) -> Int {
    let difference = left.difference(from: right)
    return max(difference.insertions.count, difference.removals.count)
}
