import Redux

extension EffectID {
    package static let signIn = EffectID("signIn", owner: .library)
    package static let profile = EffectID("profile", owner: .library)
    /// A profile request that will not ask for a renewal, because it has just had one.
    static let profileRetry = EffectID("profileRetry", owner: .library)
    /// The timer of the next renewal, or the time-out of the one in flight.
    static let renewal = EffectID("renewal", owner: .library)
    package static let renewalRequest = EffectID("renewalRequest", owner: .library)
    package static let revocation = EffectID("revocation", owner: .library)
    /// An action that is only for the present sign-in, while it waits in the queue.
    static let news = EffectID("news", owner: .library)
    static let sync = EffectID("sync", owner: .library)
    static let throttle = EffectID("throttle", owner: .library)
}

extension Effect<LoginAction> {
    package static let requestTimeout: Duration = .seconds(15)

    /// One request, which must send one action. It ends in exactly one unless it is cancelled.
    static func request(
        _ id: EffectID,
        _ call: @escaping @MainActor (_ send: @escaping Send) async throws -> Void,
        failure: @escaping @MainActor (LoginError) -> LoginAction
    ) -> Effect {
        run(timeout: requestTimeout, call) { error in
            failure(LoginError(error))
        }
        .cancellable(id: id)
    }
}

extension Duration {
    /// The wait before the next try, which starts at the least of `range` and doubles each time.
    static func backoff(
        afterFailures failures: Int, in range: ClosedRange<Duration> = .seconds(5) ... .seconds(300)
    ) -> Duration {
        min(range.lowerBound * (1 << min(failures - 1, 16)), range.upperBound)
    }
}
