/// The latest elements that fit a count and a size, numbered from the first that was ever added.
final class BoundedLog<Element: AnyObject> {
    /// The numbers of the elements that are kept.
    private(set) var numbers = 0..<0

    private let capacity: Int
    /// The most bytes of text that the elements may bring, so that long lines cannot fill memory.
    private let sizeLimit = 4 << 20
    private var size = 0
    private var elements: [Element] = []
    private var sizes: [Int] = []
    /// How many at the start of the arrays are forgotten. They are removed in batches.
    private var forgottenCount = 0

    init(capacity: Int) {
        self.capacity = capacity
    }

    subscript(number: Int) -> Element {
        elements[forgottenCount + number - numbers.lowerBound]
    }

    func append(_ element: Element, size elementSize: Int) {
        elements.append(element)
        sizes.append(elementSize)
        size += elementSize
        numbers = numbers.lowerBound..<numbers.upperBound + 1
        while numbers.count > capacity || (size > sizeLimit && numbers.count > 2) {
            size -= sizes[forgottenCount]
            forgottenCount += 1
            numbers.removeFirst()
        }
        guard forgottenCount > numbers.count / 2 else { return }
        elements.removeFirst(forgottenCount)
        sizes.removeFirst(forgottenCount)
        forgottenCount = 0
    }

    /// Forgets the elements from `number` on.
    func truncate(at number: Int) {
        while numbers.upperBound > number {
            elements.removeLast()
            size -= sizes.removeLast()
            numbers.removeLast()
        }
    }
}
