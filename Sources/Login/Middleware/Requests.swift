import Redux

extension EffectID {
    package static let signIn = EffectID("signIn", owner: .library)
    package static let profile = EffectID("profile", owner: .library)
    /// A profile request that will not ask for a renewal, because it has just had one.
    static let profileRetry = EffectID("profileRetry", owner: .library)
    static let revocation = EffectID("revocation", owner: .library)
    static let renewal = EffectID("renewal", owner: .library)
    static let storage = EffectID("storage", owner: .library)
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
    /// The wait before the next try: 5 seconds, doubling up to 5 minutes.
    static func backoff(afterFailures failures: Int) -> Duration {
        .seconds(min(5 << min(failures - 1, 6), 300))
    }
}
