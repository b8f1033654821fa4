import Redux

/// What has been typed at the prompt, for `save`. It is kept only in memory.
struct Transcript {
    /// One command, with its secrets.
    struct Entry {
        let invocation: Invocation
        /// The same, before any variables were read.
        let typed: Invocation
        /// It is `nil` if time makes no difference to the line.
        let time: Duration?
        /// Whether it was typed before a real server had answered the line before it.
        let isBeforeAnswer: Bool

        /// For a line that took its secrets from the environment, its texts as they were typed.
        var variableNames: Texts { typed.command.plainForm == nil ? [] : typed.texts }
    }

    /// It is `nil` if time makes no difference before the first line.
    let start: Duration?
    private(set) var entries: [Entry] = []
    /// The last thing typed, if it was an `expect` that failed. It is the bug that the person found.
    var failedExpectation: Entry?
    /// The scripts that this run has written. A file that holds one of them may be replaced.
    var savedScripts: Set<[UInt8]> = []

    init(start: Duration?) {
        self.start = start
    }

    mutating func add(_ entry: Entry) {
        entries.append(entry)
        failedExpectation = nil
    }
}
