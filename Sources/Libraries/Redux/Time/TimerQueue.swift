/// Timers in a binary heap: by due time, then in the order they were set.
@MainActor
package struct TimerQueue {
    @MainActor
    package final class Timer {
        let due: Duration
        /// The effect that waits for it, until it leaves the queue.
        fileprivate(set) var owner: RunningEffect?
        /// It is `nil` once the timer has left the queue.
        fileprivate var fire: Fire?
        fileprivate let serial: Int
        /// Its index in the heap.
        fileprivate var position = 0

        fileprivate init(due: Duration, owner: RunningEffect?, serial: Int, fire: @escaping Fire) {
            self.due = due
            self.owner = owner
            self.serial = serial
            self.fire = fire
        }

        fileprivate func precedes(_ other: Timer) -> Bool {
            (due, serial) < (other.due, other.serial)
        }
    }

    typealias Fire = @MainActor () -> Void

    private var heap: [Timer] = []
    private var nextSerial = 0

    var next: Timer? { heap.first }
    /// The timers in the order that they will fire.
    var all: [Timer] { heap.sorted { $0.precedes($1) } }

    mutating func insert(due: Duration, owner: RunningEffect?, fire: @escaping Fire) -> Timer {
        nextSerial += 1
        let timer = Timer(due: due, owner: owner, serial: nextSerial, fire: fire)
        timer.position = heap.count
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
        let left = 2 * timer.position + 1
        let right = left + 1
        guard left < heap.count else { return nil }
        return right < heap.count && heap[right].precedes(heap[left]) ? heap[right] : heap[left]
    }

    private mutating func swap(_ first: Timer, _ second: Timer) {
        guard first !== second else { return }
        heap.swapAt(first.position, second.position)
        Swift.swap(&first.position, &second.position)
    }
}
