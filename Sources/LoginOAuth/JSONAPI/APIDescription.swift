import Foundation
import Login

/// A file that describes a login API. All of it is validated when it is read.
package struct APIDescription: Sendable {
    private static let version: Int64 = 1

    /// The content in a form that layout, encoding and the order of keys do not change. Session
    /// files hold its hash, so it is a stored format.
    package let canonicalText: String
    private var steps: [RequestKind: DescribedStep] = [:]

    /// Reads a file. An error's text starts with its position: a line, or a JSON Pointer into the
    /// file.
    package init(_ bytes: [UInt8]) throws(ValidationError) {
        let isUTF16 = bytes.starts(with: [0xFF, 0xFE]) || bytes.starts(with: [0xFE, 0xFF])
        guard let text = String(bytes: bytes, encoding: isUTF16 ? .utf16 : .utf8) else {
            throw ValidationError("not text in UTF-8 or UTF-16")
        }
        let json = try JSON(parsing: text)
        guard let canonical = try? json.encoded() else {
            throw ValidationError("a number is too large")
        }
        canonicalText = canonical

        let root = DescriptionNode(json)
        // The version is checked first, so that a newer file is reported as newer and not as
        // invalid.
        if let version = root["version"], version.json != .integer(Self.version) {
            throw version.validationError(
                "must be \(Self.version), as a number; a later version needs a newer program")
        }
        try root.allow(keys: ["version"] + RequestKind.allCases.map(\.rawValue))
        try Self.refuseRepeatedKeys(in: text)
        _ = try root.required("login")
        for kind in RequestKind.allCases {
            guard let node = root[kind.rawValue] else { continue }
            let inherited = kind == .code ? steps[.login]?.keptSlots : nil
            steps[kind] = try DescribedStep(node, kind: kind, inherited: inherited ?? [])
        }
    }

    subscript(kind: RequestKind) -> DescribedStep? { steps[kind] }
}
