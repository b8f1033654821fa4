/// The tokens that nobody wants, until each has been revoked.
package struct UnwantedTokens: Hashable {
    package enum Stage: Hashable {
        case due
        case inFlight
        case backingOff(until: Duration)
    }

    package struct Entry: Hashable {
        package let tokens: Tokens
        package fileprivate(set) var stage = Stage.due
        package fileprivate(set) var failures = 0
    }

    package private(set) var entries: [Entry] = []

    /// Whether any are held back only by a sign-in that is in use.
    var hasDueEntries: Bool { entries.contains { $0.stage == .due } }

    mutating func add(_ tokens: Tokens?) {
        guard let tokens,
            !entries.contains(where: {
                $0.stage != .inFlight && $0.tokens.hasSameSecrets(as: tokens)
            })
        else { return }
        entries.append(Entry(tokens: tokens))
    }

    /// Returns the tokens to revoke now, and counts them as in flight.
    ///
    /// Some servers end all of a user's tokens with any one. So while `present` tokens are in use,
    /// only those that are known to be another user's are safe.
    mutating func beginRevocations(sparing present: Tokens?, now: Duration) -> [Tokens] {
        var begun: [Tokens] = []
        for index in entries.indices {
            if case .backingOff(let end) = entries[index].stage, end <= now {
                entries[index].stage = .due
            }
            let isSafe = present.map(entries[index].tokens.isOfOtherUser) ?? true
            guard entries[index].stage == .due, isSafe else { continue }
            entries[index].stage = .inFlight
            begun.append(entries[index].tokens)
        }
        return begun
    }

    mutating func endRevocation(of tokens: Tokens, error: LoginError?, now: Duration) {
        guard
            let index = entries.firstIndex(where: { $0.stage == .inFlight && $0.tokens == tokens })
        else { return }
        // A token that is dead already counts as revoked.
        guard let error, error != .sessionExpired else {
            entries.remove(at: index)
            return
        }
        entries[index].failures += 1
        let delay = error.delay(afterFailures: entries[index].failures)
        entries[index].stage = .backingOff(until: now + delay)
    }

    /// The same entries with their times counted from `now`, for a search to compare.
    package func relative(to now: Duration) -> UnwantedTokens {
        var relative = self
        for index in entries.indices {
            if case .backingOff(let end) = entries[index].stage {
                relative.entries[index].stage = .backingOff(until: end - now)
            }
            // The back-off grows no further after seven failures.
            relative.entries[index].failures = min(entries[index].failures, 7)
        }
        return relative
    }

    func timeUntilRetry(now: Duration) -> Duration? {
        entries.compactMap { if case .backingOff(let end) = $0.stage { end - now } else { nil } }
            .min()
    }
}
