import Foundation
import Redux

/// A request's header, which cannot add another or change where the request ends.
package struct HTTPHeader: Hashable, Sendable {
    package let name: String
    package let value: Secret

    /// Spaces around the value are dropped, as a server would drop them.
    package init(name: String, value: Secret) throws(ValidationError) {
        guard name.isHTTPToken else {
            throw ValidationError(
                "a header's name must be letters, digits and hyphens, with no spaces")
        }
        guard !["content-length", "transfer-encoding"].contains(name.lowercased()) else {
            throw ValidationError("the header \(name) follows from the body, and cannot be set")
        }
        guard !value.reveal().utf8.contains(where: { ($0 < 0x20 && $0 != 0x09) || $0 == 0x7F })
        else {
            throw ValidationError(
                "the header \(name) cannot hold a line break or a control character")
        }
        self.init(trusted: name, value.reveal().trimmingCharacters(in: [" ", "\t"]))
    }

    /// Creates a header without checks, from a name and a value that are known to be valid.
    init(trusted name: String, _ value: String) {
        self.name = name
        self.value = Secret(value)
    }

    func isNamed(_ other: String) -> Bool {
        name.lowercased() == other.lowercased()
    }
}

extension [HTTPHeader] {
    /// These headers, with `others` in place of any of the same name. Cookies are joined instead.
    func overridden(by others: [HTTPHeader]) -> [HTTPHeader] {
        let kept = filter { header in !others.contains { $0.isNamed(header.name) } }
        let cookies = (self + others).filter { $0.isNamed("Cookie") }.map { $0.value.reveal() }
        return (kept + others).filter { !$0.isNamed("Cookie") }
            + (cookies.isEmpty
                ? [] : [HTTPHeader(trusted: "Cookie", cookies.joined(separator: "; "))])
    }
}
