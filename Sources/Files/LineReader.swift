import Foundation

/// Splits a file into lines of UTF-8, however it was saved, in bounded memory.
///
/// It never reads ahead of a line's end, so another program can converse through a pipe.
package struct LineReader {
    package struct BadLine: Error, CustomStringConvertible {
        package let description: String
        /// If the encoding is at fault: the line up to its first bad byte.
        package var validPrefix: [UInt8]?
    }

    package static let scriptLineLimit = 64 * 1024

    /// The number of the line last returned or refused, from 1.
    package private(set) var lineNumber = 0

    /// Whether the file ended in the middle of that line.
    package var isLastLineCutOff: Bool { !wasTerminated && !isInsideRefusedLine }

    /// Whether the next line is here already, so that `next()` need not read.
    package var hasWholeLine: Bool {
        chunk[position...].dropFirst(followsCarriageReturn ? 1 : 0).contains(where: \.isLineEnd)
    }

    /// Waits for some bytes, and returns none at the end.
    package var read: () throws(FileError) -> [UInt8] {
        get { decoder.read }
        set { decoder.read = newValue }
    }

    private var wasTerminated = false
    private let limit: Int
    private var decoder: TextDecoder
    private var chunk: [UInt8] = []
    /// Whether the chunk is all ASCII, with no NUL and no CR. Most are, which saves checks.
    private var isChunkPlain = false
    private var position = 0
    /// Kept for its storage, which the next line reuses.
    private var line: [UInt8] = []
    private var followsCarriageReturn = false
    private var isInsideRefusedLine = false

    /// `read` waits for some bytes, and returns none at the end.
    package init(limit: Int = scriptLineLimit, read: @escaping () throws(FileError) -> [UInt8]) {
        self.limit = limit
        decoder = TextDecoder(read: read)
    }

    package init(_ file: File, limit: Int = scriptLineLimit) {
        self.init(limit: limit) { () throws(FileError) in try file.read() }
    }

    /// The next line, without its line end; `nil` at the end of the file.
    ///
    /// - Throws: `BadLine` for a bad line, after which reading can go on; `FileError` otherwise.
    package mutating func next() throws -> [UInt8]? {
        while isInsideRefusedLine, try nextPiece() != nil {
            isInsideRefusedLine = !wasTerminated
        }
        guard let first = try nextPiece() else { return nil }
        lineNumber += 1
        chunk.withUnsafeBufferPointer {
            line.replaceSubrange(line.indices, with: UnsafeBufferPointer(rebasing: $0[first]))
        }
        if isChunkPlain, wasTerminated, line.count <= limit { return line }
        while !wasTerminated, line.count <= limit, let more = try nextPiece() {
            line += chunk[more]
        }
        isInsideRefusedLine = !wasTerminated && line.count > limit
        // Files that were joined together have a byte-order mark on later lines too.
        if !isInsideRefusedLine, line.starts(with: TextDecoder.byteOrderMark) {
            line.removeFirst(3)
        }
        try Self.validate(line, limit: limit)
        return line
    }

    package static func validate(_ line: [UInt8], limit: Int = scriptLineLimit) throws(BadLine) {
        guard line.count <= limit else {
            throw BadLine(description: "the line is longer than \(limit >> 10) KiB")
        }
        guard !line.contains(0) else {
            throw BadLine(
                description:
                    "the line holds a NUL; save it as UTF-8, or as UTF-16 with a byte-order mark")
        }
        guard String(validating: line, as: UTF8.self) != nil else {
            let repaired = String(decoding: line, as: UTF8.self).unicodeScalars
            let valid = repaired.prefix { $0 != "\u{FFFD}" }
            throw BadLine(
                description: "the line is not valid UTF-8 (or UTF-16); save it as UTF-8",
                validPrefix: Array(String(valid).utf8))
        }
    }

    /// The place in `chunk` of the text up to the next line end, or to the end of the chunk.
    private mutating func nextPiece() throws(FileError) -> Range<Int>? {
        while position == chunk.count || followsCarriageReturn {
            if position == chunk.count {
                guard let next = try decoder.next() else { return nil }
                chunk = next
                position = 0
                isChunkPlain = next.isPlainText
            } else {
                if chunk[position] == UInt8(ascii: "\n") { position += 1 }
                followsCarriageReturn = false
            }
        }
        let start = position
        let end =
            isChunkPlain
            ? chunk.index(of: 0x0A, from: start)
            : chunk[start...].firstIndex(where: \.isLineEnd)
        wasTerminated = end != nil
        followsCarriageReturn = end.map { chunk[$0] == UInt8(ascii: "\r") } ?? false
        position = end.map { $0 + 1 } ?? chunk.count
        return start..<(end ?? chunk.count)
    }
}

extension LineReader {
    /// Reads `bytes` in pieces of at most `chunkSize`.
    package init(_ bytes: [UInt8], chunkSize: Int = .max) {
        var rest = bytes[...]
        self.init {
            defer { rest = rest.dropFirst(chunkSize) }
            return Array(rest.prefix(chunkSize))
        }
    }

    /// The first line of a file, less its byte-order mark and line end.
    package static func firstLine(ofFile path: String) throws -> String {
        var reader = try LineReader(File(reading: path))
        do {
            return try String(decoding: reader.next() ?? [], as: UTF8.self)
        } catch let failure as BadLine {
            throw FileError(.read, path, reason: failure.description)
        }
    }
}

extension UInt8 {
    fileprivate var isLineEnd: Bool { self == UInt8(ascii: "\n") || self == UInt8(ascii: "\r") }
}

extension [UInt8] {
    fileprivate var isPlainText: Bool {
        // With no early exit, the loop is vectorised.
        reduce(0, |) < 0x80 && index(of: 0, from: 0) == nil && index(of: 0x0D, from: 0) == nil
    }

    fileprivate func index(of byte: Int32, from start: Int) -> Int? {
        withUnsafeBytes { bytes in
            guard let base = bytes.baseAddress,
                let found = memchr(base + start, byte, count - start)
            else { return nil }
            return base.distance(to: found)
        }
    }
}
