/// SplitMix64 and a Fisher-Yates shuffle. The standard library's shuffle may change between Swift
/// versions, and a script's `--seed` must always deal the same cards.
struct Shuffler {
    private var state: UInt64

    init(seed: UInt64) {
        state = seed
    }

    /// Pairs of different animals, the ducks among them.
    mutating func deal(_ difficulty: Difficulty) -> [Animal] {
        let others = shuffled(Animal.allCases.filter { $0 != .ducks })
        let animals = [.ducks] + others.prefix(difficulty.pairCount - 1)
        return shuffled(animals + animals)
    }

    private mutating func shuffled<Element>(_ elements: [Element]) -> [Element] {
        var elements = elements
        for index in elements.indices.dropFirst().reversed() {
            elements.swapAt(index, Int(next() % UInt64(index + 1)))
        }
        return elements
    }

    private mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        var bits = (state ^ (state >> 30)) &* 0xBF58_476D_1CE4_E5B9
        bits = (bits ^ (bits >> 27)) &* 0x94D0_49BB_1331_11EB
        return bits ^ (bits >> 31)
    }
}
