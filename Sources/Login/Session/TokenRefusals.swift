/// What a server's refusals of the access token have shown, and whether the next one is worth a renewal.
package struct TokenRefusals: Hashable {
    /// Futile renewals are forgotten this long after their pause.
    private static let memory: Duration = .seconds(60)

    /// Whether the present token has been refused.
    var isTokenRefused = false
    /// How many renewals in a row have not helped the call that caused them.
    private var futileCount = 0
    /// Until when a refusal therefore causes no renewal.
    private var pauseEnd: Duration?

    func isPausing(now: Duration) -> Bool { now < pauseEnd ?? now }

    mutating func noteFutileRenewal(now: Duration) {
        guard !isPausing(now: now) else { return }
        futileCount = isForgotten(now: now) ? 1 : futileCount + 1
        pauseEnd = now + .backoff(afterFailures: futileCount, in: .seconds(5) ... .seconds(60))
    }

    /// The same with its time counted from `now`, for a search to compare.
    package func relative(to now: Duration) -> TokenRefusals {
        var relative = TokenRefusals()
        relative.isTokenRefused = isTokenRefused
        guard !isForgotten(now: now) else { return relative }
        // The pause grows no further after five.
        relative.futileCount = min(futileCount, 5)
        relative.pauseEnd = pauseEnd.map { $0 - now }
        return relative
    }

    private func isForgotten(now: Duration) -> Bool {
        pauseEnd.map { now >= $0 + Self.memory } ?? true
    }
}
