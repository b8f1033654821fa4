/// A signed-in user's tokens, and how their renewal is going.
public struct Session: Hashable, Sendable {
    /// How the renewal of a session's tokens is going.
    public enum Renewal: Hashable, Sendable {
        /// The tokens will be renewed at nine tenths of their life.
        case scheduled
        /// A request is with the server, after this many failed ones in a row.
        case inFlight(failures: Int)
        /// The last request failed with `error`, and will be tried again.
        case backingOff(failures: Int, error: LoginError)
    }

    /// The current tokens.
    public var tokens: Tokens
    /// When the tokens arrived, on the store's clock.
    public var issuedAt: Duration
    /// How their renewal is going.
    public var renewal: Renewal = .scheduled
    /// Whether the profile is waiting for the renewal in flight.
    public var isProfileWaiting: Bool

    /// Creates a session whose tokens arrived at `issuedAt`, which for fresh ones is the store's
    /// `clock.now`.
    public init(tokens: Tokens, issuedAt: Duration) {
        self.tokens = tokens
        self.issuedAt = issuedAt
        isProfileWaiting = false
    }

    package var canRenew: Bool { tokens.refresh != nil }

    /// Whether these tokens were issued anew. Some servers renew tokens without changing their text.
    func isRenewal(of old: Session) -> Bool {
        issuedAt != old.issuedAt || !tokens.hasSameSecrets(as: old.tokens)
    }

    /// How long until the tokens must be renewed or, if they cannot be, the session must end.
    func timeUntilDue(now: Duration) -> Duration? {
        tokens.lifetime.map { (canRenew ? $0 * 9 / 10 : $0) - age(now: now) }
    }

    /// How long until the next renewal should start, or `nil` if none is needed or one is in flight.
    func timeUntilRenewal(now: Duration) -> Duration? {
        switch renewal {
        case .scheduled:
            // A server that issues tokens with no life must not be asked in a tight loop.
            timeUntilDue(now: now).map { max($0, .seconds(1) - age(now: now)) }
        case .backingOff(let failures, let error): error.delay(afterFailures: failures)
        case .inFlight: nil
        }
    }

    /// How long the access token has left, if the server said. It is negative once it has expired.
    package func timeUntilExpiry(now: Duration) -> Duration? {
        tokens.lifetime.map { $0 - age(now: now) }
    }

    /// Tokens that are dated in the future, by a clock that was fast, count as issued just now.
    private func age(now: Duration) -> Duration {
        max(now - issuedAt, .zero)
    }

    func hasExpired(now: Duration) -> Bool {
        timeUntilExpiry(now: now).map { $0 <= .zero } ?? false
    }

    package func isDue(now: Duration) -> Bool {
        timeUntilDue(now: now).map { $0 <= .zero } ?? false
    }
}

extension Session.Renewal {
    package var isInFlight: Bool {
        if case .inFlight = self { true } else { false }
    }

    /// Whether the server has asked for a pause that has not yet passed.
    package var isThrottled: Bool {
        if case .backingOff(_, .throttled) = self { true } else { false }
    }

    var failures: Int {
        switch self {
        case .scheduled: 0
        case .inFlight(let failures), .backingOff(let failures, _): failures
        }
    }
}
