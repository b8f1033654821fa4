import Files

/// Earlier commands, one a line, oldest first. Any number of prompts can share the file.
package struct HistoryFile {
    static let lineLimit = 1000
    /// libedit mangles longer lines when it moves through its history.
    private static let lengthLimit = 1000

    private let file: PrivateFile

    package init(_ file: PrivateFile) {
        self.file = file
    }

    package func load() throws -> [String] {
        try lines(in: file.read())
    }

    package func append(_ line: String) throws {
        guard Self.canKeep(line) else { return }
        try file.update { contents in
            var lines = try lines(in: contents)
            if lines.last != line { lines.append(line) }
            return lines.suffix(Self.lineLimit).flatMap { $0.utf8 + [UInt8(ascii: "\n")] }
        }
    }

    static func canKeep(_ line: String) -> Bool {
        line.utf8.count <= lengthLimit && !line.utf8.contains { $0 < 0x20 && $0 != 0x09 }
    }

    private func lines(in contents: [UInt8]) throws(FileError) -> [String] {
        var reader = LineReader(contents)
        var lines: [String] = []
        while let line = try reader.next() {
            if let problem = line.problem {
                throw FileError(
                    .read, "\(file.path):\(reader.lineNumber)", reason: problem.description)
            }
            if !line.text.allSatisfy(\.isWhitespace) { lines.append(line.text) }
        }
        return lines
    }
}
