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
    @inlinable
    package func isASCII(from lowest: Unicode.Scalar) -> Bool {
        var text = self
        let lowest = UInt8(ascii: lowest)
        // With no early exit, the loop is vectorised.
        return text.withUTF8 { $0.reduce(0) { Swift.max($0, $1 &- lowest) } } < 0x7F - lowest
    }
}
