extension [UInt8] {
    /// Decodes RFC 4648 base32 as sites show it: in any case, in groups, and with or without padding.
    init?(base32 text: String) {
        let alphabet = Array("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".utf8)
        var symbols = Array(text.filter { !$0.isWhitespace && $0 != "-" }.uppercased().utf8)
        while symbols.last == UInt8(ascii: "=") { symbols.removeLast() }

        self = []
        var (bits, bitCount) = (0, 0)
        for symbol in symbols {
            guard let value = alphabet.firstIndex(of: symbol) else { return nil }
            (bits, bitCount) = (bits << 5 | value, bitCount + 5)
            if bitCount >= 8 {
                bitCount -= 8
                append(UInt8(truncatingIfNeeded: bits >> bitCount))
            }
        }
    }
}
