import Login
import ReduxSupport
import ReduxTesting

extension LoginWorld {
    /// What must hold of any login flow.
    public static let rules: [Rule<LoginWorld>] =
        [
            .always("Only credentials accepted in the current attempt sign a user in") { world in
                !world.state.isLoggedIn || world.memory.attempt?.accepted?.account == world.account
            },
            .always("The tokens belong to the user's own login") { world in
                guard let tokens = world.state.session?.tokens else { return true }
                return [tokens.access, tokens.refresh].allSatisfy {
                    $0.flatMap(FakeToken.init)?.login == world.memory.attempt?.accepted
                }
            },
            .always("A profile belongs to the user who is signed in") { world in
                guard let profile = world.state.profile.value else { return true }
                return world.state.isLoggedIn && profile.email == world.account
            },
            .always("Only the answer to the current attempt ends it") { world in
                // If time has passed since, it was a timer that changed the status.
                guard let late = world.memory.lateAnswer, late.time == world.store.clock.now else {
                    return true
                }
                return late.status == world.state.status
            },
            .always("At most one login or code is live") { $0.liveCount(of: .login, .code) <= 1 },
            .always("At most one renewal is live") { $0.liveRenewalCount <= 1 },
            .always("At most one profile request is live") { $0.liveCount(of: .profile) <= 1 },
            .always("Loading has a request pending that ends it") { world in
                !world.state.isLoading || world.liveCount(of: .login, .code) > 0
            },
            .always("A loading profile has a request pending that ends it") { world in
                !world.state.profile.isLoading
                    || world.liveCount(of: .profile) + world.liveRenewalCount > 0
            },
            .always("A throttle or a session has a timer that acts on it") { world in
                if world.state.throttleDelay != nil { return world.hasTimer(for: .throttleEnded) }
                return !world.state.isLoggedIn || world.hasTimer(for: .renewalDue)
                    || world.liveRenewalCount > 0
            },
            .always("No password stays in the state once it is accepted") { world in
                world.state.password.isEmpty
                    || [.signedOut, .signingIn].contains(world.state.status)
            },
            .always("A logout revokes its tokens, and any that a renewal then brings") { world in
                guard let token = world.memory.tokenToRevoke else { return true }
                return world.api.endpoint(.logout).held.contains {
                    $0.content as? FakeServer.Request == .logout(token)
                }
            },
            .sometimes("A profile is loaded") { $0.state.profile.value != nil },
        ]
        + LoginState.Status.Name.allCases.map { name in
            .sometimes("The status is \(name.rawValue)") { $0.state.status.name == name }
        }

    private var account: String { EmailAddress.key(state.email) }

    /// A renewal that a logout has left behind does not count. It lives on only for its tokens to
    /// be revoked.
    private var liveRenewalCount: Int {
        api.endpoint(.refresh).held.count {
            $0.isAwaited && memory.orphanedRenewals[$0.number] == nil
        }
    }

    private func liveCount(of kinds: RequestKind...) -> Int {
        kinds.reduce(0) { $0 + api.endpoint($1).held.count { $0.isAwaited } }
    }

    private func hasTimer(for expected: LoginAction) -> Bool {
        store.runningEffects.contains { effect in
            if case .action(let action) = effect.work {
                action as? LoginAction == expected
            } else {
                false
            }
        }
    }
}
