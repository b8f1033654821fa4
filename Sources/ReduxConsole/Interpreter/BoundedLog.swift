/// The latest elements that fit a count and a size, numbered from the first that was ever added.
struct BoundedLog<Element>: RandomAccessCollection {
    /// The most bytes of text that the elements may bring, so that long lines cannot fill memory.
    private static var sizeLimit: Int { 4 << 20 }

    private let capacity: Int
    /// An element that has been forgotten is `nil`, until its slot is used again.
    private var slots: [Element?] = []
    private var sizes: [Int] = []
    private var size = 0
    private(set) var startIndex = 0
    private(set) var endIndex = 0

    init(capacity: Int) {
        self.capacity = capacity
    }

    subscript(number: Int) -> Element {
        get {
            guard let element = slots[number % capacity] else {
                preconditionFailure("It is not kept.")
            }
            return element
        }
        set { slots[number % capacity] = newValue }
    }

    mutating func append(_ element: Element, size elementSize: Int) {
        if count == capacity { forgetOldest() }
        if endIndex % capacity == slots.count {
            slots.append(nil)
            sizes.append(0)
        }
        self[endIndex] = element
        sizes[endIndex % capacity] = elementSize
        size += elementSize
        endIndex += 1
        while size > Self.sizeLimit, count > 2 { forgetOldest() }
    }

    /// Forgets the elements from `number` on.
    mutating func truncate(at number: Int) {
        while endIndex > number {
            endIndex -= 1
            vacate(endIndex)
        }
    }

    private mutating func forgetOldest() {
        vacate(startIndex)
        startIndex += 1
    }

    private mutating func vacate(_ number: Int) {
        size -= sizes[number % capacity]
        slots[number % capacity] = nil
    }
}
