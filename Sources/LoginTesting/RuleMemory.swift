import Login
import ReduxSupport

/// What the rules remember of the path so far.
@MainActor
struct RuleMemory {
    /// The sign-in that the person has not given up.
    struct Attempt {
        /// How many requests of each kind had been sent before it.
        let earlierRequests: [RequestKind: Int]
        let earlierApprovals: Int
        var isByMethod = false
        /// The login is set when the fake accepts credentials that were sent in this attempt.
        var accepted: FakeToken.Login?
        /// Whether its method has ended in tokens, which need not be the fake's.
        var hasMethodSucceeded = false
    }

    var attempt: Attempt?
    /// The value is set if the last step answered a request of an earlier attempt while another was under way.
    private(set) var lateAnswer: (status: LoginState.Status, time: Duration)?
    /// The access tokens that the last step obliged the app to revoke.
    private(set) var tokensToRevoke: [Secret] = []
    /// The tokens that must wait for the next logout, because their user has signed in again.
    private(set) var deferredTokens: [Secret] = []
    /// When each renewal that a logout left behind times out, by its number.
    private(set) var orphanedRenewals: [Int: Duration] = [:]

    func isOfCurrentAttempt(_ kind: RequestKind, number: Int) -> Bool {
        attempt.map { number > $0.earlierRequests[kind, default: 0] } ?? false
    }

    mutating func forgetLastStep() {
        lateAnswer = nil
        tokensToRevoke = []
    }

    /// A sign-in can also end without a logout, as by an expiry.
    mutating func didSignOut() {
        attempt = nil
        deferredTokens = []
    }

    mutating func willMake(_ move: LoginStep, in state: LoginState, api: FakeAuthAPI) {
        forgetLastStep()
        switch move {
        case .tap(.logoutTapped, _):
            attempt = nil
            guard let session = state.session else { return }
            tokensToRevoke = exchange(&deferredTokens, with: []) + [session.tokens.access]
            for pending in api.endpoint(.refresh).held where pending.isAwaited {
                orphanedRenewals[pending.number] = pending.sentAt + SessionKeeper.renewalTimeout
            }
        case .tap(.cancelTapped, _) where !state.isLoggedIn:
            attempt = nil
        default:
            break
        }
    }

    mutating func didBeginAttempt(by move: LoginStep, api: FakeAuthAPI) {
        var new = Attempt(
            earlierRequests: api.requestCounts, earlierApprovals: api.approvals.requestCount)
        switch move {
        case .tap(.loginTapped, _): break
        case .tap(.methodTapped, _): new.isByMethod = true
        case .restore: new.accepted = api.server.ledger.latestLogin
        default: return
        }
        attempt = new
    }

    /// A method may get its tokens anywhere, but not from the answer to an earlier attempt.
    mutating func didSignIn(with tokens: Tokens, now: Duration) {
        guard attempt?.isByMethod == true, lateAnswer?.time != now else { return }
        attempt?.hasMethodSucceeded = true
        attempt?.accepted = FakeToken(tokens.access)?.login
    }

    func isOfCurrentAttempt(approval number: Int) -> Bool {
        attempt.map { number > $0.earlierApprovals } ?? false
    }

    mutating func didAnswerApproval(number: Int, in state: LoginState, now: Duration) {
        lateAnswer =
            !isOfCurrentAttempt(approval: number) && state.isLoading ? (state.status, now) : nil
    }

    /// Call it before the app has heard the answer.
    mutating func didAnswer(
        _ kind: RequestKind,
        number: Int,
        issuing access: FakeToken?,
        in state: LoginState,
        now: Duration
    ) {
        let isCurrent = isOfCurrentAttempt(kind, number: number)
        lateAnswer = !isCurrent && state.isLoading ? (state.status, now) : nil
        if kind == .refresh {
            let deadline = orphanedRenewals.removeValue(forKey: number)
            guard let access, let deadline, now < deadline else { return }
            if state.isLoggedIn,
                attempt?.accepted?.account ?? access.login.account == access.login.account
            {
                deferredTokens.append(access.secret)
            } else {
                tokensToRevoke = [access.secret]
            }
        } else if isCurrent, let access {
            attempt?.accepted = access.login
        }
    }
}
