/// The latest elements that fit a count and a size, numbered from the first that was ever added.
struct Ring<Element>: RandomAccessCollection {
    private let capacity: Int
    private let sizeLimit: Int
    /// Something small, to take the place of an element that is dropped for its size.
    private let filler: Element
    private var elements: [Element] = []
    private var sizes: [Int] = []
    private var size: Int = 0
    private(set) var startIndex: Int = 0
    private(set) var endIndex: Int = 0

    init(capacity: Int, sizeLimit: Int, filler: Element) {
        self.capacity = capacity
        self.sizeLimit = sizeLimit
        self.filler = filler
    }

    subscript(number: Int) -> Element {
        elements[number % capacity]
    }

    mutating func append(_ element: consuming Element, size elementSize: Int) {
        let slot = endIndex % capacity
        if slot == elements.count {
            elements.append(element)
            sizes.append(0)
        } else {
            elements[slot] = element
        }
        size += elementSize - sizes[slot]
        sizes[slot] = elementSize
        endIndex += 1
        startIndex = Swift.max(startIndex, endIndex - capacity)
        while size > sizeLimit, count > 2 {
            vacate(startIndex)
            startIndex += 1
        }
    }

    /// The new element takes over the size of the old.
    mutating func exchange(at number: Int, for element: Element) -> Element {
        defer { elements[number % capacity] = element }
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
        size -= sizes[number % capacity]
        (elements[number % capacity], sizes[number % capacity]) = (filler, 0)
    }
}
