import Redux

/// Tells the server that tokens are given up, and tries again for as long as the process lives.
@MainActor
struct Revoker {
    let api: any AuthAPI
    let effects: EffectRegistry
    /// The tokens of whoever is signed in now.
    let currentTokens: () -> Tokens?

    func revoke(_ tokens: Tokens) {
        revoke(tokens, earlierFailures: 0)
    }

    private func revoke(_ tokens: Tokens, earlierFailures: Int) {
        effects.run(.revocation, timeout: Effect.requestTimeout) {
            do {
                try await api.logout(tokens)
            } catch {
                let error = LoginError(error)
                guard error != .sessionExpired, !Task.isCancelled || CurrentEffect.hasTimedOut
                else { return }
                let failures = earlierFailures + 1
                effects.retry(.revocation, after: error.delay(afterFailures: failures)) {
                    // Some servers give each sign-in of a user the same token, which must go on working.
                    if tokens.access != currentTokens()?.access {
                        revoke(tokens, earlierFailures: failures)
                    }
                }
            }
        }
    }
}
