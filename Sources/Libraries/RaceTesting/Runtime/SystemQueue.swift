#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    import Glibc

    /// A `dispatch_queue_t`. Its fields are private, but Dispatch publishes their offsets for
    /// debuggers.
    struct SystemQueue: Equatable {
        private static let mainAddress = Int(bitPattern: dlsym(nil, "_dispatch_main_q"))
        private static let widthOffset = publishedOffset(7)
        private static let targetOffset = publishedOffset(13)

        let address: UnsafeMutableRawPointer

        var label: String { String(cString: original.queueLabel(address)) }
        var isMain: Bool { Int(bitPattern: address) == Self.mainAddress }
        var isSerial: Bool { address.load(fromByteOffset: Self.widthOffset, as: UInt16.self) == 1 }
        /// The queue on which this one runs its blocks. Only a global queue has none.
        var target: SystemQueue? {
            address.load(fromByteOffset: Self.targetOffset, as: UnsafeMutableRawPointer?.self).map(
                SystemQueue.init)
        }

        var executor: JobExecutor {
            if isMain { return .mainActor }
            return isSerial ? .serialQueue(self) : .pool
        }

        /// The serial queues that a block of this queue occupies: the queue itself, and its targets.
        var serialQueues: [SystemQueue] {
            sequence(first: self) { $0.target }.filter(\.isSerial)
        }

        private static func publishedOffset(_ index: Int) -> Int {
            Int(
                dlsym(nil, "dispatch_queue_offsets").load(
                    fromByteOffset: 2 * index, as: UInt16.self))
        }
    }

    /// A block, and the queue that it was given to.
    struct QueueBlock {
        let queue: SystemQueue
        let address: UnsafeMutableRawPointer

        /// Runs the block through its idle queue, so that `dispatchPrecondition` and `getSpecific`
        /// work. The main queue needs no entering, because a search runs on it.
        func run() {
            if queue.serialQueues.contains(where: \.isMain) {
                call()
            } else {
                original.sync(queue.address, address)
            }
        }

        /// Runs the block without entering its queue. A work item that was cancelled does nothing.
        func call() {
            unsafeBitCast(address, to: (@convention(block) () -> Void).self)()
        }
    }
#endif
