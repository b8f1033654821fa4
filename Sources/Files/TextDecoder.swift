/// Passes UTF-8 through less its byte-order mark, and turns UTF-16 that has one into UTF-8.
struct TextDecoder {
    private enum Encoding {
        case utf8, utf16LittleEndian, utf16BigEndian
    }

    static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]
    private static let marks: [(bytes: [UInt8], encoding: Encoding)] = [
        (byteOrderMark, .utf8), ([0xFF, 0xFE], .utf16LittleEndian),
        ([0xFE, 0xFF], .utf16BigEndian),
    ]
    /// Never valid in UTF-8, so broken UTF-16 makes its line a bad one.
    private static let invalidByte: UInt8 = 0xFF

    var read: () throws(FileError) -> [UInt8]
    private var encoding: Encoding?
    /// Bytes that mean nothing until more arrive.
    private var undecided: [UInt8] = []
    private var isAtEnd = false

    init(read: @escaping () throws(FileError) -> [UInt8]) {
        self.read = read
    }

    /// The next bytes, possibly none; `nil` at the end.
    mutating func next() throws(FileError) -> [UInt8]? {
        if isAtEnd { return nil }
        var bytes = try read()
        isAtEnd = bytes.isEmpty
        if isAtEnd { return undecided.isEmpty ? nil : [Self.invalidByte] }
        if !undecided.isEmpty { (bytes, undecided) = (undecided + bytes, []) }
        if encoding == nil {
            if let mark = Self.marks.first(where: { bytes.starts(with: $0.bytes) }) {
                encoding = mark.encoding
                bytes.removeFirst(mark.bytes.count)
            } else if Self.marks.contains(where: { $0.bytes.starts(with: bytes) }) {
                undecided = bytes
                return []
            } else {
                encoding = .utf8
            }
        }
        return encoding == .utf8 ? bytes : transcode(bytes)
    }

    private mutating func transcode(_ bytes: [UInt8]) -> [UInt8] {
        let high = encoding == .utf16BigEndian ? 0 : 1
        var units = stride(from: 0, to: bytes.count - 1, by: 2).map { index in
            UInt16(bytes[index + high]) << 8 | UInt16(bytes[index + 1 - high])
        }
        if units.last.map(UTF16.isLeadSurrogate) == true { units.removeLast() }
        undecided = Array(bytes[(units.count * 2)...])

        var parser = UTF16.ForwardParser()
        var source = units.makeIterator()
        var result = [UInt8]()
        while true {
            switch parser.parseScalar(from: &source) {
            case .valid(let encoded): result += UTF16.decode(encoded).utf8
            case .error: result.append(Self.invalidByte)
            case .emptyInput: return result
            }
        }
    }
}
