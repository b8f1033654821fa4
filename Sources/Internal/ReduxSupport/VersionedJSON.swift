#if canImport(FoundationEssentials)
    internal import FoundationEssentials
#else
    internal import Foundation
#endif

/// Reads the JSON that users keep, and says in plain words what is wrong with it.
///
/// No message repeats a value, because any of them may be a secret.
package enum VersionedJSON {
    package struct Problem: Error, CustomStringConvertible {
        package enum Kind {
            case notJSON
            /// The text is JSON, though not what it should be.
            case wrongContents
            /// The file is sound, but is for another program, such as a newer release.
            case foreign
        }

        package let description: String
        package let kind: Kind

        package init(description: String, kind: Kind = .wrongContents) {
            self.description = description
            self.kind = kind
        }
    }

    private struct Envelope: Decodable {
        let version: Int
    }

    /// Decodes an object whose `version` is at most `newest`. The version is read first, so that a
    /// newer file is reported as newer and not as damaged.
    package static func decode<Value: Decodable>(
        _ type: Value.Type,
        from bytes: [UInt8],
        newest: Int
    ) throws(Problem) -> Value {
        let version = try decode(Envelope.self, from: bytes).version
        guard version >= 1 else {
            throw Problem(description: "damaged: \"version\" is less than 1")
        }
        guard version <= newest else {
            throw Problem(
                description:
                    "format version \(version) is newer than this program reads (\(newest))",
                kind: .foreign)
        }
        return try decode(type, from: bytes)
    }

    package static func decode<Value: Decodable>(
        _ type: Value.Type,
        from bytes: [UInt8]
    ) throws(Problem) -> Value {
        do {
            return try JSONDecoder().decode(type, from: Data(bytes))
        } catch {
            let cause = cause(of: error)
            throw Problem(
                description: "damaged: \(cause ?? "not valid JSON")",
                kind: cause == nil ? .notJSON : .wrongContents)
        }
    }

    /// The JSON is sorted and indented, so that it is easy to read and always the same.
    package static func encode(_ value: some Encodable) throws -> [UInt8] {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.prettyPrinted, .sortedKeys, .withoutEscapingSlashes]
        return try Array(encoder.encode(value)) + [UInt8(ascii: "\n")]
    }

    /// What is wrong with JSON that is well formed.
    private static func cause(of error: any Error) -> String? {
        switch error as? DecodingError {
        case .keyNotFound(let key, _):
            "\"\(key.stringValue)\" is missing"
        case .typeMismatch(_, let context), .valueNotFound(_, let context):
            context.codingPath.first.map { "\"\($0.stringValue)\" has the wrong type" }
                ?? "not a JSON object"
        default:
            nil
        }
    }
}
