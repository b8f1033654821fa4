/// The latest elements that fit a count and a size, numbered from the first that was ever added.
struct BoundedLog<Element> {
    /// The numbers of the elements that are kept.
    private(set) var numbers = 0..<0

    private let capacity: Int
    /// The most bytes of text that the elements may bring, so that long lines cannot fill memory.
    private let sizeLimit = 4 << 20
    private var size = 0
    private var entries: ArraySlice<(element: Element, size: Int)> = []

    init(capacity: Int) {
        self.capacity = capacity
    }

    subscript(number: Int) -> Element {
        get { entries[entries.startIndex + number - numbers.lowerBound].element }
        set { entries[entries.startIndex + number - numbers.lowerBound].element = newValue }
    }

    mutating func append(_ element: Element, size elementSize: Int) {
        entries.append((element, elementSize))
        size += elementSize
        numbers = numbers.lowerBound..<numbers.upperBound + 1
        while numbers.count > capacity || (size > sizeLimit && numbers.count > 2) {
            size -= entries.removeFirst().size
            numbers.removeFirst()
        }
    }

    /// Forgets the elements from `number` on.
    mutating func truncate(at number: Int) {
        while numbers.upperBound > number {
            size -= entries.removeLast().size
            numbers.removeLast()
        }
    }
}
