/// The hash functions of FIPS 180-4 that one-time codes use. The toolchain has none on Linux.
enum HashFunction: String, Sendable {
    case sha1, sha256, sha512

    private var blockSize: Int { self == .sha512 ? 128 : 64 }

    func hash(_ message: [UInt8]) -> [UInt8] {
        switch self {
        case .sha1: SHA1.hash(blocks(of: message)).flatMap(\.bigEndianBytes)
        case .sha256: SHA2.sha256.hash(blocks(of: message)).flatMap(\.bigEndianBytes)
        case .sha512: SHA2.sha512.hash(blocks(of: message)).flatMap(\.bigEndianBytes)
        }
    }

    /// RFC 2104.
    func hmac(_ message: [UInt8], key: [UInt8]) -> [UInt8] {
        var key = key.count > blockSize ? hash(key) : key
        key += repeatElement(0, count: blockSize - key.count)
        return hash(key.map { $0 ^ 0x5C } + hash(key.map { $0 ^ 0x36 } + message))
    }

    /// The padded message, in blocks of sixteen words. The last two words are its length in bits.
    private func blocks<Word: FixedWidthInteger>(of message: [UInt8]) -> [[Word]] {
        let wordSize = Word.bitWidth / 8
        var bytes = message + [0x80]
        while (bytes.count + 2 * wordSize) % blockSize != 0 { bytes.append(0) }
        bytes += repeatElement(0, count: 2 * wordSize - 8)
        bytes += (UInt64(message.count) * 8).bigEndianBytes
        return stride(from: 0, to: bytes.count, by: blockSize).map { block in
            stride(from: block, to: block + blockSize, by: wordSize).map {
                Word(bigEndianBytes: bytes[$0..<$0 + wordSize])
            }
        }
    }
}
