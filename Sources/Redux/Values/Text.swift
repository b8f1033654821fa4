extension Unicode.Scalar {
    /// Whether it shows as nothing: a zero-width, bidirectional or soft-hyphen mark, a variation
    /// selector or a filler. Pasting brings these along unseen.
    package var isInvisible: Bool {
        // Unicode leaves the blank Braille pattern and the annotation marks off its own list.
        properties.isDefaultIgnorableCodePoint || value == 0x2800
            || (0xFFF9...0xFFFB).contains(value)
    }
}

extension String {
    /// Whether every character is from `lowest` to `~`: the usual text, in which nothing can hide.
    @inlinable @inline(__always)
    package func isASCII(from lowest: Unicode.Scalar, except excluded: Unicode.Scalar = "\0")
        -> Bool
    {
        var text = self
        let (lowest, excluded) = (UInt8(ascii: lowest), UInt8(ascii: excluded))
        let ones: UInt64 = 0x0101_0101_0101_0101
        return text.withUTF8 { bytes in
            // Eight at a time. A byte that is too low, too high or excluded sets its top bit.
            let whole = bytes.count & ~7
            for offset in stride(from: 0, to: whole, by: 8) {
                let word = UnsafeRawBufferPointer(bytes).loadUnaligned(
                    fromByteOffset: offset, as: UInt64.self)
                let flags =
                    word | (word &- UInt64(lowest) &* ones) | (word &+ ones)
                    | ((word ^ (UInt64(excluded) &* ones)) &- ones)
                if flags & (0x80 &* ones) != 0 { return false }
            }
            return bytes[whole...].allSatisfy { (lowest...0x7E).contains($0) && $0 != excluded }
        }
    }
}

extension String {
    package func padded(to width: Int) -> String {
        self + String(repeating: " ", count: max(width - count, 0))
    }

    package func rightAligned(in width: Int) -> String {
        "".padded(to: width - count) + self
    }
}

extension Int {
    /// Reads ASCII digits alone, with no sign.
    package init?(digits: some StringProtocol) {
        guard digits.utf8.allSatisfy({ $0 &- UInt8(ascii: "0") < 10 }) else { return nil }
        self.init(digits)
    }
}
