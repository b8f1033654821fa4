extension Unicode.Scalar {
    /// Whether it shows as nothing: a zero-width, bidirectional or soft-hyphen mark, a variation
    /// selector or a filler. Pasting brings these along unseen.
    package var isInvisible: Bool {
        // Unicode leaves the blank Braille pattern and the annotation marks off its own list.
        properties.isDefaultIgnorableCodePoint || value == 0x2800
            || (0xFFF9...0xFFFB).contains(value)
    }
}

extension Duration {
    /// The duration in milliseconds, rounded towards zero.
    package var wholeMilliseconds: Int64 {
        components.seconds * 1000 + components.attoseconds / 1_000_000_000_000_000
    }
}
