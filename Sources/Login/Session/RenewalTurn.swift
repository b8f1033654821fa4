/// A store's claim to be the one that renews the tokens. It is saved with the login.
struct Lease: Hashable, Sendable {
    /// The store's name, which earlier releases did not write.
    let holder: String?
    /// Only earlier releases compare this with a clock. To this one, a change is a sign of life.
    let until: Duration
}

/// How far a store has got in taking its turn to renew, so that no two stores spend one refresh token.
///
/// A store times only what it has seen itself, so the stores' clocks need not agree.
struct RenewalTurn: Hashable {
    enum Step: Hashable {
        case idle
        /// The store is waiting for the storage's lock, if that has one.
        case starting
        /// The store is waiting for the lease to be free.
        case waiting
        /// The store has written its lease, and gives a rival until then to overwrite it.
        case claiming(until: Duration)
        /// The store may send the token. Without a lock, it must keep rewriting its lease.
        case sending(hasLock: Bool)
    }

    /// How often a holder rewrites its lease, or tries again to save the tokens that it has got.
    static let heartbeat: Duration = .seconds(2)
    /// Two stores have the same timer, so both may write a lease at once. The last to write wins.
    private static let claimTime: Duration = .milliseconds(100)
    /// A lease that stays unchanged for this long has lost its holder.
    private static let silenceLimit: Duration = .seconds(10)
    /// A silent holder may only have been unable to write, so it gets one more heartbeat.
    private static let takeoverTime: Duration = .seconds(3)

    let storeName: String
    var step = Step.idle
    /// When this store last saw the stored lease change.
    var leaseChangedAt: Duration = .zero

    var isSending: Bool {
        if case .sending = step { true } else { false }
    }

    /// How long to wait before the next look at the lease, or `nil` if the store is not waiting for it.
    func pause(now: Duration) -> Duration? {
        switch step {
        case .waiting: .milliseconds(500)
        case .claiming(let end): end - now
        case .idle, .starting, .sending: nil
        }
    }

    /// Takes the step that the `stored` lease allows, and returns the lease that should be stored.
    mutating func advance(past stored: Lease?, now: Duration) -> Lease? {
        let rival = stored?.holder == storeName ? nil : stored
        switch step {
        case .waiting where rival == nil:
            step = .claiming(until: now + Self.claimTime)
        case .waiting where now - leaseChangedAt >= Self.silenceLimit:
            step = .claiming(until: now + Self.takeoverTime)
        case .claiming where rival != nil:
            step = .waiting
        case .claiming(let end) where now >= end:
            step = .sending(hasLock: false)
        default:
            break
        }
        switch step {
        case .idle, .starting, .waiting: return rival
        case .claiming, .sending:
            let fresh = Lease(holder: storeName, until: now + .seconds(20))
            // A lease that is less than a second old is kept, or each read would cause a write.
            guard let stored, rival == nil, fresh.until - stored.until < .seconds(1) else {
                return fresh
            }
            return stored
        }
    }
}
