import Redux

/// A value as a line or a recording spells it: one text for each parameter, unless it is left out.
typealias Texts = [String?]

/// Checks the texts of an argument together, once each is valid by itself.
typealias Validation = (Texts) throws(ConsoleError) -> Void

/// What one text of an argument looks like, whatever its type.
struct Parameter {
    /// Its key in a recording.
    let name: String
    /// What a valid value is, to finish the sentence "NAME must be …".
    let requirement: String
    var extent: Scanner.Extent = .word
    var isSecret = false
    var isOptional = false
    var isLogged = true
    var isFile = false
    /// Whether it names an environment variable, which stands for a secret.
    var isVariable = false
    /// A value for help to show, if none of the suggestions will do.
    var example: String?
    var accepts: (String) -> Bool = { _ in true }
    /// The candidates for a word that has been begun.
    var suggestions: (String) -> [String] = { _ in [] }
    /// Whether a value may go into the history. One that looks wrong may be a misplaced password.
    var isMemorable: (String) -> Bool = { _ in true }
    /// Whether a text may be two values, of which the second is a misplaced password.
    var needsQuotes: (String) -> Bool = { _ in false }

    var placeholder: String { name.uppercased() }
    var usage: String { isOptional ? "[\(placeholder)]" : placeholder }

    func mask(_ text: String) -> String {
        isSecret ? Secret(text).description : text
    }

    func check(_ text: String) throws(ConsoleError) {
        guard accepts(text) else { throw ConsoleError("\(placeholder) must be \(requirement)") }
    }

    /// The next text of a line. A secret may be left out, to be asked for.
    func take(from scanner: inout Scanner) throws(ConsoleError) -> String? {
        guard !(isOptional && extent != .restOfLine ? scanner.isAtEndOrComment : scanner.isAtEnd)
        else {
            if isOptional || isSecret { return nil }
            throw ConsoleError("\(placeholder) is missing; it must be \(requirement)")
        }
        let isQuoted = scanner.isAtQuote
        let text = try scanner.takeValue(extent)
        guard isQuoted || !needsQuotes(text) else {
            throw ConsoleError(
                "nothing may follow \(placeholder); if all of it is the value, put it in quotes")
        }
        try check(text)
        return text
    }
}
