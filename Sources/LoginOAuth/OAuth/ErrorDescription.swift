import Foundation
import Login

extension LoginError {
    /// A mistake in the set-up, followed by the server's own `description` of it. Any other error is
    /// returned as it is.
    func quoting(_ description: String?, secrets: [Secret]) -> LoginError {
        guard case .misconfigured(let advice) = self,
            let words = description?.quotable(secrets: secrets)
        else { return self }
        return .misconfigured("\(advice). The server says: \(words)")
    }
}

extension String {
    /// The first line as plain text, or `nil` if it repeats any part of a secret that the server was sent.
    fileprivate func quotable(secrets: [Secret]) -> String? {
        let line = prefix { !$0.isNewline }.unicodeScalars.prefix(300).filter {
            $0.properties.generalCategory != .control && !$0.properties.isDefaultIgnorableCodePoint
        }
        let text = String(String.UnicodeScalarView(line)).trimmingCharacters(in: .whitespaces)
        guard !text.isEmpty, !secrets.contains(where: text.lowercased().repeatsPart) else {
            return nil
        }
        // A long word with a digit in it may be a token that this request did not carry.
        return text.replacing(/[A-Za-z0-9_+=%-]{20,}/) {
            $0.output.contains(where: \.isNumber) ? "…" : $0.output
        }
    }

    /// A server may quote only a part of a secret, or encode it.
    private func repeatsPart(of secret: Secret) -> Bool {
        let plain = secret.reveal()
        return [plain, Form.encode(plain), Data(plain.utf8).base64EncodedString()].contains {
            spelling in
            let bytes = Array(spelling.lowercased().utf8)
            let length = Swift.min(bytes.count, 6)
            return length > 0
                && (0...bytes.count - length).contains { utf8.contains(bytes[$0..<$0 + length]) }
        }
    }
}
