/// The latest elements that fit a count and a size, numbered from the first that was ever added.
struct Ring<Element>: RandomAccessCollection {
    private let capacity: Int
    private let sizeLimit: Int
    private var slots: [(element: Element, size: Int)?] = []
    private var size: Int = 0
    private(set) var startIndex: Int = 0
    private(set) var endIndex: Int = 0

    init(capacity: Int, sizeLimit: Int) {
        self.capacity = capacity
        self.sizeLimit = sizeLimit
    }

    subscript(number: Int) -> Element {
        guard let slot = slots[number % capacity] else { preconditionFailure("Index out of range") }
        return slot.element
    }

    mutating func append(_ element: consuming Element, size: Int) {
        while count == capacity || (count > 1 && self.size + size > sizeLimit) {
            vacate(startIndex)
            startIndex += 1
        }
        if slots.count == endIndex % capacity { slots.append(nil) }
        slots[endIndex % capacity] = (element, size)
        self.size += size
        endIndex += 1
    }

    /// The new element takes over the size of the old.
    mutating func exchange(at number: Int, for element: Element) -> Element {
        defer { slots[number % capacity]?.element = element }
        return self[number]
    }

    /// Forgets the elements from `number` on.
    mutating func truncate(at number: Int) {
        while endIndex > number {
            endIndex -= 1
            vacate(endIndex)
        }
    }

    private mutating func vacate(_ number: Int) {
        size -= slots[number % capacity].take()?.size ?? 0
    }
}
