/// The latest `capacity` elements, numbered from the first that was ever added.
struct Ring<Element>: RandomAccessCollection {
    private let capacity: Int
    private var storage: [Element] = []
    private(set) var startIndex: Int = 0
    private(set) var endIndex: Int = 0

    init(capacity: Int) {
        self.capacity = capacity
    }

    subscript(number: Int) -> Element {
        storage[number % capacity]
    }

    mutating func append(_ element: consuming Element) {
        let slot = endIndex % capacity
        if slot == storage.count { storage.append(element) } else { storage[slot] = element }
        endIndex += 1
        startIndex = Swift.max(startIndex, endIndex - capacity)
    }

    mutating func exchange(at number: Int, for element: Element) -> Element {
        defer { storage[number % capacity] = element }
        return self[number]
    }

    /// Forgets the elements from `number` on.
    mutating func truncate(at number: Int) {
        endIndex = number
    }
}
