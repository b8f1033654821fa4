import Login
import ReduxSupport
import ReduxTesting

extension LoginDriver {
    /// What must hold of any login flow.
    static let rules: [Rule<LoginDriver>] =
        [
            .always("Only credentials accepted in the current attempt sign a user in") { login in
                guard login.state.isLoggedIn else { return true }
                guard let attempt = login.memory.attempt else { return false }
                // A method need give no e-mail, and its tokens need not be the fake's.
                let isUnnamed = login.state.email.isEmpty || attempt.accepted == nil
                return attempt.accepted?.account == login.account
                    || attempt.hasMethodSucceeded && isUnnamed
            },
            .always("The tokens belong to the user's own login") { login in
                guard let tokens = login.state.session?.tokens else { return true }
                return [tokens.access, tokens.refresh].allSatisfy {
                    $0.flatMap(login.token)?.login == login.memory.attempt?.accepted
                }
            },
            .always("A profile belongs to the user who is signed in") { login in
                guard let profile = login.state.profile.value else { return true }
                return login.state.isLoggedIn
                    && profile.email == login.memory.attempt?.accepted?.account
            },
            .always("Only the answer to the current attempt ends it") { login in
                // If time has passed since, it was a timer that changed the status.
                guard let late = login.memory.lateAnswer, late.time == login.clock.now else {
                    return true
                }
                return late.status == login.state.status
            },
            .always("At most one login or code is live") {
                $0.liveCount(of: .login, .code) + $0.api.approvals.held.count { $0.isAwaited } <= 1
            },
            .always("At most one renewal is live") { $0.liveRenewalCount <= 1 },
            .always("At most one profile request is live") { $0.liveCount(of: .profile) <= 1 },
            .always("Loading has a request pending that ends it") { login in
                !login.state.isLoading || login.liveCount(of: .login, .code) > 0
                    || login.isMethodRunning()
            },
            .always("A loading profile has a request pending that ends it") { login in
                !login.state.profile.isLoading
                    || login.liveCount(of: .profile) + login.liveRenewalCount > 0
            },
            .always("A throttle or a session has a timer that acts on it") { login in
                if login.state.throttleDelay != nil { return login.hasTimer(for: .throttleEnded) }
                return login.state.session?.tokens.lifetime == nil
                    || login.hasTimer(for: .renewalDue)
                    || login.liveRenewalCount > 0
            },
            .always("No password stays in the state once it is accepted") { login in
                login.state.password.isEmpty
                    || [.signedOut, .signingIn].contains(login.state.status)
            },
            .always("A logout revokes its tokens, and any that a renewal then brings") { login in
                login.memory.tokensToRevoke.allSatisfy { token in
                    login.api.endpoint(.logout).held.contains {
                        $0.content as? FakeServer.Request == .logout(token)
                    }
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
        delayedActions().contains(expected)
    }
}
