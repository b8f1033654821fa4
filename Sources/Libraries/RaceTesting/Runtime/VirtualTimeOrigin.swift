#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    import Glibc

    /// The start of a search's virtual time. It is the real time in whole seconds, so that rounding
    /// is the same in every search.
    struct VirtualTimeOrigin {
        private static let second = 1_000_000_000

        private let wall = start(of: CLOCK_REALTIME)
        private let suspending = start(of: CLOCK_MONOTONIC)
        private let continuous = start(of: CLOCK_BOOTTIME)

        private static func start(of clock: clockid_t) -> Int {
            var now = timespec()
            _ = original.clockTime(clock, &now)
            return (now.tv_sec + 1) * second
        }

        /// Returns the virtual time, or `nil` for a clock that does not measure passing time, such
        /// as a thread's CPU time.
        func time(on clock: clockid_t, after nanoseconds: Int) -> timespec? {
            let start: Int
            switch clock {
            case CLOCK_REALTIME: start = wall
            case CLOCK_MONOTONIC: start = suspending
            case CLOCK_BOOTTIME: start = continuous
            default: return nil
            }
            return timespec(
                tv_sec: start / Self.second + nanoseconds / Self.second,
                tv_nsec: nanoseconds % Self.second)
        }

        /// Returns the nanoseconds from the origin to a `dispatch_time_t`, whose top two bits tell
        /// its clock, or `nil` if it means never.
        func nanoseconds(until deadline: UInt64) -> Int? {
            guard deadline != .max else { return nil }
            switch deadline >> 62 {
            case 0b11: return Int(0 &- deadline) - wall
            case 0b10: return Int(deadline - 1 << 63) - continuous
            default: return Int(deadline) - suspending
            }
        }
    }
#endif
