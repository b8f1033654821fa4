/// Timers as sorted data: by due time, then in the order they were set.
package struct TimerQueue {
    package struct Key: Comparable {
        let due: Duration
        let serial: Int

        package static func < (left: Key, right: Key) -> Bool {
            (left.due, left.serial) < (right.due, right.serial)
        }
    }

    typealias Fire = @MainActor () -> Void

    private var timers: [(key: Key, fire: Fire)] = []
    private var nextSerial: Int = 0

    var next: Key? { timers.first?.key }
    var keys: [Key] { timers.map(\.key) }

    mutating func insert(due: Duration, _ fire: @escaping Fire) -> Key {
        let key = Key(due: due, serial: nextSerial)
        nextSerial += 1
        timers.insert((key, fire), at: position(of: key))
        return key
    }

    @discardableResult
    mutating func remove(_ key: Key) -> Fire? {
        let index = position(of: key)
        guard index < timers.count, timers[index].key == key else { return nil }
        return timers.remove(at: index).fire
    }

    private func position(of key: Key) -> Int {
        var (low, high) = (0, timers.count)
        while low < high {
            let middle = (low + high) / 2
            if timers[middle].key < key { low = middle + 1 } else { high = middle }
        }
        return low
    }
}
