/// Bytes that only grow at the end. Appending costs a third of what it does on an `Array`.
struct ByteBuffer: ~Copyable {
    private var storage: UnsafeMutableBufferPointer<UInt8> = .allocate(capacity: 512)
    private(set) var count = 0

    deinit {
        storage.deallocate()
    }

    var contents: [UInt8] { Array(storage[..<count]) }

    mutating func append(_ byte: UInt8, times: Int = 1) {
        extend(by: times).initialize(repeating: byte)
    }

    mutating func append(_ text: String) {
        let copied: Void? = text.utf8.withContiguousStorageIfAvailable { append($0) }
        if copied == nil { appendBridged(text) }
    }

    private mutating func appendBridged(_ text: String) {
        Array(text.utf8).withUnsafeBufferPointer { append($0) }
    }

    private mutating func append(_ bytes: UnsafeBufferPointer<UInt8>) {
        UnsafeMutableRawBufferPointer(extend(by: bytes.count)).copyMemory(
            from: UnsafeRawBufferPointer(bytes))
    }

    mutating func removeAll() {
        count = 0
    }

    private mutating func extend(by length: Int) -> UnsafeMutableBufferPointer<UInt8> {
        if count + length > storage.count { grow(toHold: count + length) }
        count += length
        return storage.extracting(count - length..<count)
    }

    private mutating func grow(toHold length: Int) {
        let larger = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: length * 2)
        _ = larger.initialize(fromContentsOf: storage[..<count])
        storage.deallocate()
        storage = larger
    }
}
