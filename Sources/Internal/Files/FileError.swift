import Foundation

/// A file that could not be read or written, and why.
package struct FileError: Error, CustomStringConvertible {
    package enum Access: String {
        case read, write
    }

    package let description: String
    private let code: Int32?

    package init(_ access: Access, _ name: String, reason: String) {
        description = "cannot \(access.rawValue) \(name): \(reason)"
        code = nil
    }

    init(_ access: Access, _ name: String, code: Int32 = errno) {
        description = "cannot \(access.rawValue) \(name): \(String(cString: strerror(code)))"
        self.code = code
    }

    var isMissingFile: Bool { code == ENOENT }
    package var isClosedPipe: Bool { code == EPIPE }
}
