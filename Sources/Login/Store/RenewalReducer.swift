/// Keeps a session's tokens fresh, one request at a time, or ends the session.
func reduceRenewal(_ state: inout LoginState, _ action: LoginAction) {
    guard var session = state.session else { return }
    switch action {
    case .refreshTapped where session.canRenew && !session.renewal.isThrottled:
        session.beginRenewal()

    case .renewalDue, .profile(.renewalNeeded):
        guard session.canRenew else { return state.startOver(error: .sessionExpired) }
        if action == .renewalDue {
            session.beginRenewal()
        } else if !session.renewal.isThrottled {
            session.beginRenewal()
            session.isProfileWaiting = true
        }

    // These two actions can come at any time, as news of what another store has done to the storage.
    case .renewalSucceeded(let renewed) where !renewed.tokens.isOfOtherUser(than: session.tokens):
        session = Session(
            tokens: session.tokens.renewed(by: renewed.tokens), issuedAt: renewed.issuedAt)

    case .renewalSucceeded, .renewalFailed(.sessionExpired):
        return state.startOver(error: .sessionExpired)

    case .renewalFailed(let error) where session.renewal.isInFlight:
        session.renewal = .backingOff(failures: session.renewal.failures + 1, error: error)
        session.isProfileWaiting = false

    default:
        return
    }
    state.status = .signedIn(session)
}

extension Session {
    fileprivate mutating func beginRenewal() {
        renewal = .inFlight(failures: renewal.failures)
    }
}
