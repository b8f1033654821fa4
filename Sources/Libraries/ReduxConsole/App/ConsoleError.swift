/// How a run ended. A run that met several keeps the highest.
package enum ExitStatus: Int32, Comparable, Sendable {
    case success = 0
    /// An `expect`, a replay or an exploration did not hold.
    case checkFailed = 1
    /// A bad line, or a file that cannot be read or written.
    case badInput = 2
    case badOptions = 64
    /// A mistake of the app's programmer.
    case badApp = 70
    /// Nobody reads stdout any more. It is what a shell reports for SIGPIPE.
    case closedPipe = 141

    package static func < (left: ExitStatus, right: ExitStatus) -> Bool {
        left.rawValue < right.rawValue
    }
}

/// An error, worded for the user. A command may throw this, or any other.
public struct ConsoleError: Error, CustomStringConvertible {
    /// What is wrong.
    public let description: String
    let status: ExitStatus
    /// Whether the line may be a value typed without its command.
    var resemblesNoCommand = false

    /// Creates an error that says `description`.
    public init(_ description: String) {
        self.init(description, status: .badInput)
    }

    init(_ description: String, status: ExitStatus) {
        self.description = description
        self.status = status
    }

    init(_ error: any Error) {
        self = error as? ConsoleError ?? ConsoleError(String(describing: error))
    }

    static func usage(_ description: String) -> ConsoleError {
        ConsoleError(description, status: .badOptions)
    }

    static func mistake(_ description: String) -> ConsoleError {
        ConsoleError("a mistake in the app: \(description)", status: .badApp)
    }
}

/// The errors of one run.
struct ReportedErrors {
    /// The highest status among them.
    private(set) var status = ExitStatus.success
    private(set) var count = 0
    /// The first hundred, for a report.
    private(set) var messages: [String] = []
    /// The warnings that the script has printed, or the prompt since its last line.
    var warnings: Set<String> = []

    mutating func add(_ message: String, status: ExitStatus) {
        self.status = max(self.status, status)
        count += 1
        if count <= 100 { messages.append(message) }
    }
}
