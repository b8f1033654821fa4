import Redux

/// Tells the server that tokens are given up, and tries again for as long as the process lives.
@MainActor
package final class Revoker {
    /// The tokens of whoever is signed in to this store.
    var currentTokens: Tokens?
    /// Where its work runs, once there is a store.
    var effects: EffectRegistry?

    private let api: any AuthAPI
    private let storage: (any LoginStorage)?

    package init(api: any AuthAPI, storage: (any LoginStorage)? = nil) {
        self.api = api
        self.storage = storage
    }

    func revoke(_ tokens: Tokens) {
        revoke(tokens, earlierFailures: 0)
    }

    private func revoke(_ tokens: Tokens, earlierFailures: Int) {
        effects?.run(.revocation, timeout: Effect.requestTimeout) { [self] in
            do {
                // Some servers give each sign-in of a user the same token, which must go on working.
                if earlierFailures > 0, isInUse(tokens) { throw LoginError.server }
                try await api.logout(tokens)
            } catch {
                let error = LoginError(error)
                guard error != .sessionExpired, !Task.isCancelled || CurrentEffect.hasTimedOut
                else { return }
                effects?.retry(.revocation, after: error.delay(afterFailures: earlierFailures + 1))
                {
                    self.revoke(tokens, earlierFailures: earlierFailures + 1)
                }
            }
        }
    }

    func isInUse(_ tokens: Tokens) -> Bool {
        [currentTokens, try? storage?.load()?.session?.tokens].contains {
            $0?.access == tokens.access
        }
    }
}
