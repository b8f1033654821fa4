import Foundation

extension Command {
    /// The form `WORD-env` of a command that takes secrets. It takes the names of variables instead.
    var environmentForm: Command? {
        guard takesSecret else { return nil }
        let variable = Parameter(
            name: "name", requirement: "an environment variable that is set", isVariable: true,
            example: "MY_SECRET",
            // Anything else may be the secret itself, which no message must repeat.
            accepts: { $0.looksLikeVariable || getenv($0) != nil })
        let command = Command(
            name + "-env", parameters.map { $0.isSecret ? variable : $0 },
            "The same as `\(name)`, with the secret from an environment variable", meaning: meaning)
        command.plainForm = self
        command.isListed = isListed
        return command
    }
}

extension Invocation {
    /// The invocation of the plain command, with the secrets that the variables hold.
    func readingVariables() throws(ConsoleError) -> Invocation {
        guard let plainForm = command.plainForm else { return self }
        var plain = Invocation(command: plainForm, texts: texts)
        for (index, parameter) in plainForm.parameters.enumerated() where parameter.isSecret {
            guard let variable = texts[index] else { continue }
            let secret = try value(of: variable)
            try parameter.check(secret)
            plain.texts[index] = secret
        }
        return plain
    }

    private func value(of variable: String) throws(ConsoleError) -> String {
        guard let bytes = getenv(variable) else {
            throw ConsoleError("\(command.name): the variable \(variable) is not set")
        }
        guard let text = String(validatingCString: bytes) else {
            throw ConsoleError("\(command.name): the variable \(variable) is not valid UTF-8")
        }
        guard !text.isEmpty else {
            throw ConsoleError(
                "\(command.name): the variable \(variable) is empty; if that is meant, write \"\" as the secret itself"
            )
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
