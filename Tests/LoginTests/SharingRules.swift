import ReduxTesting

@testable import Login

/// What must hold of logins that share a storage.
enum SharingRule: String, CaseIterable {
    case crossing = "No token or profile reaches another sign-in"
    case lending = "No token is lent once the storage shows that its sign-in is over"
    case sparing = "No revocation starts while its user is known to be signed in"
    case lasting = "The latest sign-in lasts"
    case staying = "A logout stays"
    case revoking = "No token outlives the last logout"
}

extension SharingWorld {
    /// Notes a rule that is about a moment, and not about a state.
    func check(_ rule: SharingRule, _ holds: Bool) {
        if !holds { memory.broken.insert(rule.rawValue) }
    }

    func isKnownToBeOver(_ signIn: String) -> Bool {
        memory.trouble != .locked && memory.onceStored.contains(signIn)
            && stored?.session?.signIn != signIn
    }

    func holds(_ rule: SharingRule) -> Bool {
        guard !memory.broken.contains(rule.rawValue) else { return false }
        switch rule {
        case .lending, .sparing:
            return true
        case .crossing:
            return store.state.allSatisfy { [nil, $0.signIn].contains($0.profile.value?.name) }
                && profile.pending.filter(\.isAwaited).map(\.request).allSatisfy {
                    $0.token.signIn == store.state[$0.side].signIn
                }
        case .lasting:
            guard isAtRest, memory.latest.isDisjoint(with: memory.excused) else { return true }
            return memory.latest.contains { signIn in
                memory.live[signIn].map { Secret("\(signIn)/\($0)") } ?? ""
                    == stored?.session?.tokens.refresh
            }
        case .staying:
            return !isAtRest || !memory.loggedOut.contains(stored?.session?.signIn ?? "")
        case .revoking:
            let isOver =
                stored?.session == nil && !store.state.contains(where: \.isLoggedIn)
                && keepers.allSatisfy { $0.unwantedTokens.entries.isEmpty }
            return !isAtRest || !isOver || memory.live.isEmpty
        }
    }

    /// Whether no login has a renewal under way, or anything left to save.
    var isAtRest: Bool {
        memory.trouble == nil && !renewal.pending.contains(where: \.isAwaited)
            && keepers.allSatisfy { $0.record.storageFailures == 0 && $0.record.turn.step == .idle }
    }

    /// The world's store and requests, with no moves or rules of the store's own.
    var stubbed: StubbedApp<[LoginState], Action> {
        StubbedApp(store, stubs: shop, profile, renewal, revocation, moves: [], rules: [])
    }
}
