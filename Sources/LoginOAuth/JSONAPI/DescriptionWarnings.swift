import Foundation

/// Finds the mistakes that a description runs with, but that can make a script pass for the wrong
/// reason. Each warning starts with its place.
enum DescriptionWarnings {
    /// An object or an array that the scan is inside.
    private struct Container {
        var keys: Set<String> = []
        var currentKey: String?
        var index = 0
    }

    /// Finds each key that an object has twice. The parser keeps only one, so this scans the text,
    /// which must be valid JSON.
    static func repeatedKeys(in text: String) -> [String] {
        let token = /("(?:[^"\\]|\\.)*+")(\s*+:)?|[\[\]{},]/.matchingSemantics(.unicodeScalar)
        var outer: [Container] = []
        var current = Container()
        var warnings: [String] = []
        for match in text.matches(of: token) {
            switch match.0 {
            case "{", "[":
                outer.append(current)
                current = Container()
            case "}", "]":
                current = outer.popLast() ?? Container()
            case ",":
                current.index += 1
            default:
                guard case (_, let literal?, _?) = match.output,
                    let key = try? JSON(parsing: String(literal)).text
                else { continue }
                current.currentKey = key
                if current.keys.insert(key).inserted { continue }
                let path = (outer + [current]).dropFirst().map { $0.currentKey ?? "\($0.index)" }
                let pointer = path.map(DescriptionNode.pointerStep).joined()
                warnings.append("\(pointer): this key is given twice, and only one value counts")
            }
        }
        return warnings
    }

    /// Finds the slots that are written as in another template language, such as `${password}`, and
    /// a password with space around it. A script that expects a refusal would pass with any value.
    static func alteredValues(in root: DescriptionNode) -> [String] {
        root.strings.compactMap { text, node in
            for match in text.matches(of: Slot.pattern) {
                if let sign = text[..<match.range.lowerBound].last, "$#%".contains(sign) {
                    return node.placed("the \(sign) before \(match.0) is sent too")
                }
            }
            let slot = Slot.password.description
            guard text != slot, text.trimmingCharacters(in: .whitespacesAndNewlines) == slot else {
                return nil
            }
            return node.placed("the space around \(slot) is sent too")
        }
    }

    /// The warning for a login that does not use `{password}`, at the string that most likely means to.
    static func missingPassword(in login: DescriptionNode) -> String {
        // The bare word is passed over, since it is also the name of an OAuth grant.
        let attempt = login.strings.first { $0.text.contains(/[$#%{<:]\s*password/.ignoresCase()) }
        let node = attempt?.node ?? login
        return node.placed("the password is never sent; its slot is written {password}")
    }
}
