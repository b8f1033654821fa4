import Foundation
import Redux

extension StringProtocol {
    /// Whether the text is printable ASCII and not empty. A line break in a token would let its
    /// author add headers to a request.
    var fitsInHeader: Bool {
        !isEmpty && utf8.allSatisfy { (0x20..<0x7F).contains($0) }
    }

    /// Whether it can be a header's name (RFC 9110, section 5.6.2).
    var isHTTPToken: Bool {
        fitsInHeader && !contains { #" "(),/:;<=>?@[\]{}"#.contains($0) }
    }

    /// Whether a word from a server may be shown: it looks like a key or an error code and not like
    /// a token, and it holds none of the `secrets` that the server was sent.
    func isHarmlessName(secrets: [Secret]) -> Bool {
        // A secret of three bytes or fewer is ignored, because too many words contain it by chance.
        let isEcho = secrets.contains { $0.reveal().utf8.count > 3 && contains($0.reveal()) }
        return !isEcho && fitsInHeader && count <= 40 && count(where: \.isNumber) <= 1
            && allSatisfy { $0.isLetter || $0.isNumber || "_-$".contains($0) }
    }

    package var withoutFinalSlash: String { String(hasSuffix("/") ? dropLast() : self[...]) }

    /// The two sides of `separator`, without the spaces around them.
    package func split(atFirst separator: Character) -> (name: String, value: String)? {
        guard let position = firstIndex(of: separator) else { return nil }
        return (
            self[..<position].trimmingCharacters(in: .whitespaces),
            self[position...].dropFirst().trimmingCharacters(in: .whitespaces)
        )
    }
}
