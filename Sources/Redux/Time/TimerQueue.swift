/// Timers in a binary heap: by due time, then in the order they were set.
@MainActor
@usableFromInline
package struct TimerQueue {
    @MainActor
    @usableFromInline
    package final class Timer {
        let due: Duration
        let delay: Duration
        /// The effect that waits for it, until it leaves the queue.
        var owner: Job?
        /// `nil` once the timer has left the queue.
        fileprivate var fire: Fire?
        fileprivate let serial: Int
        fileprivate var position: Int

        fileprivate init(
            due: Duration, delay: Duration, serial: Int, position: Int, fire: @escaping Fire
        ) {
            (self.due, self.delay, self.fire) = (due, delay, fire)
            (self.serial, self.position) = (serial, position)
        }

        package var isPending: Bool { fire != nil }

        fileprivate func precedes(_ other: Timer) -> Bool {
            (due, serial) < (other.due, other.serial)
        }
    }

    typealias Fire = @MainActor () -> Void

    private var heap: [Timer] = []
    private var nextSerial = 0

    var next: Timer? { heap.first }
    /// In the order that they will fire.
    var all: [Timer] { heap.sorted { $0.precedes($1) } }

    mutating func insert(due: Duration, delay: Duration, _ fire: @escaping Fire) -> Timer {
        nextSerial += 1
        return insert(
            Timer(due: due, delay: delay, serial: nextSerial, position: heap.count, fire: fire))
    }

    mutating func insert(inPlaceOf other: Timer, _ fire: @escaping Fire) -> Timer {
        insert(
            Timer(
                due: other.due, delay: other.delay, serial: other.serial, position: heap.count,
                fire: fire))
    }

    private mutating func insert(_ timer: Timer) -> Timer {
        heap.append(timer)
        sift(timer)
        return timer
    }

    @discardableResult
    mutating func remove(_ timer: Timer) -> Fire? {
        guard let fire = timer.fire.take(), let last = heap.last else { return nil }
        timer.owner = nil
        swap(timer, last)
        heap.removeLast()
        if last !== timer { sift(last) }
        return fire
    }

    /// Moves a timer up or down to where it belongs.
    private mutating func sift(_ timer: Timer) {
        while timer.position > 0, case let parent = heap[(timer.position - 1) / 2],
            timer.precedes(parent)
        {
            swap(timer, parent)
        }
        while let child = soonerChild(of: timer), child.precedes(timer) {
            swap(timer, child)
        }
    }

    private func soonerChild(of timer: Timer) -> Timer? {
        let (left, right) = (2 * timer.position + 1, 2 * timer.position + 2)
        guard left < heap.count else { return nil }
        return right < heap.count && heap[right].precedes(heap[left]) ? heap[right] : heap[left]
    }

    private mutating func swap(_ first: Timer, _ second: Timer) {
        heap.swapAt(first.position, second.position)
        (first.position, second.position) = (second.position, first.position)
    }
}
