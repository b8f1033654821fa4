/// The latest elements that fit a count and a size, numbered from the first that was ever added.
struct Ring<Element>: RandomAccessCollection {
    private let capacity: Int
    private let sizeLimit: Int
    /// Something small, to take the place of an element that is forgotten.
    private let filler: Element
    private var elements: [Element] = []
    private var sizes: [Int] = []
    private var size = 0
    private(set) var startIndex = 0
    private(set) var endIndex = 0

    init(capacity: Int, sizeLimit: Int, filler: Element) {
        self.filler = filler
        self.capacity = capacity
        self.sizeLimit = sizeLimit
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
        while size > sizeLimit, endIndex - startIndex > 2 {
            vacate(startIndex)
            startIndex += 1
        }
    }

    /// The new element takes over the size of the old.
    mutating func replace(at number: Int, with element: Element) {
        elements[number % capacity] = element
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
