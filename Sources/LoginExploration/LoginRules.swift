import Login
import ReduxTesting

extension LoginWorld {
    /// What must hold of any login flow.
    package static let rules: [Rule<LoginWorld>] =
        [
            .always("Only credentials accepted in the current attempt sign a user in") { world in
                !world.state.isLoggedIn || world.attempt?.accepted?.account == world.account
            },
            .always("The tokens belong to the user's own login") { world in
                guard let tokens = world.state.session?.tokens else { return true }
                return [tokens.access, tokens.refresh].allSatisfy {
                    $0.flatMap(FakeToken.init)?.login == world.attempt?.accepted
                }
            },
            .always("A profile belongs to the user who is signed in") { world in
                guard let profile = world.state.profile.value else { return true }
                return world.state.isLoggedIn && profile.email == world.account
            },
            .always("Only the answer to the current attempt ends it") { !$0.wasEndedByLateAnswer },
            .always("At most one login or code is live") { $0.liveCount(of: .login, .code) <= 1 },
            .always("At most one renewal is live") { world in
                // One that a logout has left behind lives on, for its tokens to be revoked.
                world.liveRequests.count {
                    $0.request.kind == .refresh
                        && world.isOfCurrentAttempt(.refresh, number: $0.number)
                } <= 1
            },
            .always("At most one profile request is live") { $0.liveCount(of: .profile) <= 1 },
            .always("Loading has a request pending that ends it") { world in
                !world.state.isLoading || world.liveCount(of: .login, .code) > 0
            },
            .always("A loading profile has a request pending that ends it") { world in
                !world.state.profile.isLoading || world.liveCount(of: .profile, .refresh) > 0
            },
            .always("A throttle or a session has a timer that acts on it") { world in
                let needsTimer = world.state.throttleDelay != nil || world.state.isLoggedIn
                return !needsTimer || world.store.clock.nextDelay != nil
            },
            .always("No password stays in the state once it is accepted") { world in
                world.state.password.isEmpty
                    || [.signedOut, .signingIn].contains(world.state.status)
            },
            .sometimes("A profile is loaded") { $0.state.profile.value != nil },
        ]
        + LoginState.Status.Name.allCases.map { name in
            .sometimes("The status is \(name.rawValue)") { $0.state.status.name == name }
        }

    private var account: String { EmailAddress.key(state.email) }

    private func liveCount(of kinds: RequestKind...) -> Int {
        api.openRequests.count { kinds.contains($0.request.kind) && $0.gate.isAwaited }
    }
}
