import Foundation

extension Command {
    /// The form `WORD-env` of a command that takes secrets. It takes the names of variables instead.
    @MainActor
    func readingEnvironment(warn: @escaping @MainActor (String) -> Void) -> Command? {
        guard takesSecret else { return nil }
        let variable = Parameter(
            name: "name", requirement: "an environment variable that is set", isVariable: true,
            // Anything else may be the secret itself, which no message must repeat.
            accepts: { $0.looksLikeVariable || getenv($0) != nil })
        let summary = "The same, from an environment variable"
        let command = Command(
            name + "-env", parameters.map { $0.isSecret ? variable : $0 }, summary
        ) { [self] texts in
            try perform(
                zip(parameters, texts).map { parameter, text in
                    guard parameter.isSecret, let text else { return text }
                    let secret = try value(ofVariable: text)
                    if secret.isEmpty { warn("the variable \(text) is empty") }
                    try parameter.check(secret)
                    return secret
                })
        }
        command.isListed = isListed
        command.isSaved = isSaved
        return command
    }

    private func value(ofVariable variable: String) throws(ConsoleError) -> String {
        guard let bytes = getenv(variable) else {
            throw ConsoleError("\(name)-env: the variable \(variable) is not set")
        }
        guard let text = String(validatingCString: bytes) else {
            throw ConsoleError("\(name)-env: the variable \(variable) is not valid UTF-8")
        }
        return text
    }
}

extension String {
    /// Capitals and digits alone are not enough, since a base32 key is made of those.
    fileprivate var looksLikeVariable: Bool {
        first?.isUppercase == true && contains("_")
            && allSatisfy { $0.isASCII && ($0.isUppercase || $0.isNumber || $0 == "_") }
    }
}
