/// A check of a ``TestStore`` that did not hold.
public struct TestStoreFailure: Error, CustomStringConvertible {
    /// What went wrong and how to mend it, then one indented line for each detail.
    public let message: String
    /// The file of the call that failed.
    public let file: StaticString
    /// The line of the call that failed.
    public let line: UInt

    /// `FILE:LINE: message`
    public var description: String { "\(file):\(line): \(message)" }
}

struct Caller {
    let file: StaticString
    let line: UInt

    func failure(_ summary: String, _ details: [String]) -> TestStoreFailure {
        let message = ([summary] + details).joined(separator: "\n  ")
        return TestStoreFailure(message: message, file: file, line: line)
    }
}
