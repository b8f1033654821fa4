import Foundation

/// Parsing uses `JSONSerialization`. `JSONDecoder` can only find a value's type by trial and error,
/// which takes seconds for a large response, and on Linux it does not say where the syntax is
/// wrong.
extension JSON {
    /// The deepest nesting that is accepted, which bounds every recursion over a value.
    private static let depthLimit = 32

    init(parsing text: String) throws(ValidationError) {
        let utf8 = Data(text.trimmingPrefix("\u{FEFF}").utf8)
        let object: Any
        do {
            object = try JSONSerialization.jsonObject(with: utf8, options: .fragmentsAllowed)
        } catch {
            let prefix = Self.line(of: error, in: utf8).map { "line \($0): " } ?? ""
            throw ValidationError("\(prefix)not valid JSON")
        }
        try self.init(object, depth: 0)
    }

    private init(_ object: Any, depth: Int) throws(ValidationError) {
        guard depth <= Self.depthLimit else {
            throw ValidationError("nested more than \(Self.depthLimit) deep")
        }
        // A container is tried first, because a cast to a leaf's type would bridge all that it holds.
        switch object {
        case let elements as [Any]:
            self = try .array(
                elements.map { element throws(ValidationError) in
                    try JSON(element, depth: depth + 1)
                })
        case let members as [String: Any]:
            var values: [String: JSON] = [:]
            for (key, member) in members { values[key] = try JSON(member, depth: depth + 1) }
            self = .object(values)
        case let text as String:
            self = .string(text)
        case let number as NSNumber:
            self.init(number)
        default:
            self = .null
        }
    }

    private init(_ number: NSNumber) {
        // A cast would also take 0 and 1 for booleans.
        if number.objCType.pointee == UInt8(ascii: "c") {
            self = .bool(number.boolValue)
        } else if let integer = Int64(number.stringValue) ?? Int64(exactly: number.doubleValue) {
            self = .integer(integer)
        } else {
            self = .real(number.doubleValue)
        }
    }

    /// Returns the line of a syntax error. The rest of the message is dropped, because it may quote
    /// a secret.
    private static func line(of error: any Error, in text: Data) -> Int? {
        let details = (error as NSError).userInfo
        let message = details[NSDebugDescriptionErrorKey] as? String
        // Apple's Foundation gives the offset a key of its own, and Linux's only puts it in words.
        let offset =
            details["NSJSONSerializationErrorIndex"] as? Int
            ?? message?.firstMatch(of: /around character (\d+)/).flatMap { Int($0.1) }
        return offset.map { text.prefix($0).count { $0 == UInt8(ascii: "\n") } + 1 }
    }
}
