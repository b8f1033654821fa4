/// How a run ended. A run that met several keeps the highest.
package enum ExitStatus: Int32, Comparable, Sendable {
    case success = 0
    /// An `expect`, a replay or an exploration did not hold.
    case checkFailed = 1
    /// A bad line, or a file that cannot be read or written.
    case badInput = 2
    case badOptions = 64
    /// Nobody reads stdout any more. It is what a shell reports for SIGPIPE.
    case closedPipe = 141

    package static func < (left: ExitStatus, right: ExitStatus) -> Bool {
        left.rawValue < right.rawValue
    }
}

/// An error, worded for the user.
package struct Failure: Error, CustomStringConvertible {
    package let message: String
    package let status: ExitStatus
    /// Set for a line that may be a value typed without its command.
    var resemblesNoCommand: Bool = false

    package var description: String { message }

    package init(_ message: String, status: ExitStatus = .badInput) {
        self.message = message
        self.status = status
    }

    package init(_ error: any Error) {
        self = error as? Failure ?? Failure(String(describing: error))
    }
}
