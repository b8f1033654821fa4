/// The operations on words that the hash functions share.
extension FixedWidthInteger {
    init(bigEndianBytes bytes: ArraySlice<UInt8>) {
        self = bytes.reduce(0) { $0 << 8 | Self($1) }
    }

    var bigEndianBytes: [UInt8] { withUnsafeBytes(of: bigEndian, Array.init) }

    func rotated(right count: Int) -> Self { self >> count | self << (Self.bitWidth - count) }

    func rotated(left count: Int) -> Self { rotated(right: Self.bitWidth - count) }

    /// Takes a bit from `x` where this has a 1, and from `y` where it has a 0.
    func choosing(_ x: Self, or y: Self) -> Self { (self & x) ^ (~self & y) }

    func majority(with x: Self, _ y: Self) -> Self { (self ^ x).choosing(y, or: x) }
}
