import ReduxSupport

// Whatever a user or a server supplied reaches the output through one of these.

extension String {
    /// The text with its control and invisible characters written as the escapes of a script.
    var escaped: String {
        replacingScalars(where: \.needsEscape, with: \.scriptEscape)
    }

    /// The text as an argument that a script reads back: bare if it is one plain word, and otherwise
    /// in quotes.
    var asArgument: String {
        let needsQuotes =
            isEmpty || isInCurlyQuotes
            || unicodeScalars.contains { $0 == " " || $0 == "'" || $0.needsEscapeInQuotes }
        guard needsQuotes else { return self }
        return "\"\(replacingScalars(where: \.needsEscapeInQuotes, with: \.scriptEscape))\""
    }

    /// The text as the inside of a JSON string.
    var escapedForJSON: String {
        replacingScalars(where: \.needsEscapeInQuotes) { scalar in
            scalar.shortEscape
                ?? scalar.utf16.map { "\\u" + String(0x10000 + Int($0), radix: 16).dropFirst() }
                .joined()
        }
    }

    private func replacingScalars(
        where isReplaced: (Unicode.Scalar) -> Bool, with replacement: (Unicode.Scalar) -> String
    ) -> String {
        guard unicodeScalars.contains(where: isReplaced) else { return self }
        return unicodeScalars.map { isReplaced($0) ? replacement($0) : String($0) }.joined()
    }
}

extension String? {
    /// A field's value in a message.
    var spelled: String { self?.asArgument ?? "(absent)" }
}

extension Unicode.Scalar {
    /// Whether it moves the cursor, shows as nothing, or passes for a plain space.
    fileprivate var needsEscape: Bool {
        if isASCII { return value < 0x20 || value == 0x7F }
        return isInvisible || properties.isWhitespace
            || [.control, .format].contains(properties.generalCategory)
    }

    fileprivate var needsEscapeInQuotes: Bool { self == "\"" || self == "\\" || needsEscape }

    fileprivate var scriptEscape: String {
        shortEscape ?? "\\u{\(String(value, radix: 16, uppercase: true))}"
    }

    /// The escapes that scripts and JSON share.
    fileprivate var shortEscape: String? {
        switch self {
        case "\"": #"\""#
        case "\\": #"\\"#
        case "\n": #"\n"#
        case "\r": #"\r"#
        case "\t": #"\t"#
        default: nil
        }
    }
}
