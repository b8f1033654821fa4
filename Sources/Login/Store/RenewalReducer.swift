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

    case .renewalSucceeded(var renewed) where session.renewal.isInFlight:
        // A server that does not rotate refresh tokens sends none.
        renewed.tokens.refresh = renewed.tokens.refresh ?? session.tokens.refresh
        session = renewed

    case .renewalFailed(let error) where session.renewal.isInFlight:
        guard error != .sessionExpired else { return state.startOver(error: error) }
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
