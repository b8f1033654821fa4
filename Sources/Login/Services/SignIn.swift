import Redux

/// One sign-in, from its first tokens until the user is signed out, as an ``Authorizer`` sees it.
///
/// The flow does the renewing. This only asks for a renewal, and waits for its outcome.
@MainActor
final class SignIn {
    struct Token {
        let secret: Secret
        /// How many renewals came before it. Some servers renew a token without changing its text.
        let generation: Int
    }

    private weak var store: Store<LoginState, LoginAction>?
    private let clock: EffectClock
    /// It is `nil` once the sign-in has ended.
    private var session: Session?
    private var generation = 0
    private var isTokenRefused = false
    private var renewalInFlight: RenewalOutcome?

    init(_ session: Session, in store: Store<LoginState, LoginAction>) {
        self.store = store
        clock = store.clock
        update(to: session)
    }

    /// Returns a token that is not known to be dead, after a renewal if that takes one.
    func usableToken(afterRefusalOf refused: Token? = nil) async throws -> Token {
        if refused?.generation == generation { isTokenRefused = true }
        if isTokenRefused || isTokenTooOld { try startRenewal() }
        // The age is not checked again, or tokens with no life would be renewed without end.
        while let renewal = renewalInFlight {
            try await renewal.wait(on: clock)
            if isTokenRefused { try startRenewal() }
        }
        guard let session else { throw LoginError.sessionExpired }
        return Token(secret: session.tokens.access, generation: generation)
    }

    /// Within one sign-in, only a renewal changes the tokens.
    func isContinued(by next: Session) -> Bool {
        renewalInFlight != nil || next.tokens == session?.tokens
    }

    func update(to session: Session) {
        self.session = session
        switch session.renewal {
        case .inFlight:
            renewalInFlight = renewalInFlight ?? RenewalOutcome()
        case .backingOff(_, let error):
            renewalInFlight.take()?.resolve(.failure(error))
        case .scheduled:
            guard let renewal = renewalInFlight.take() else { return }
            generation += 1
            isTokenRefused = false
            renewal.resolve(.success(()))
        }
    }

    func end() {
        session = nil
        renewalInFlight.take()?.resolve(.failure(LoginError.sessionExpired))
    }

    /// After a renewal has failed, the token is used for as long as it lasts.
    private var isTokenTooOld: Bool {
        guard let session else { return false }
        if session.renewal == .scheduled { return session.isDue(now: clock.now) }
        return session.timeUntilExpiry(now: clock.now).map { $0 <= .zero } ?? false
    }

    private func startRenewal() throws(LoginError) {
        if renewalInFlight != nil { return }
        guard let session else { throw .sessionExpired }
        if case .backingOff(_, let error) = session.renewal, session.renewal.isThrottled {
            throw error
        }
        // With no refresh token, this signs the user out.
        store?.dispatch(.renewalDue)
        if renewalInFlight == nil { throw .sessionExpired }
    }
}

/// The outcome of one renewal, which any number of calls can wait for.
@MainActor
private final class RenewalOutcome {
    private var result: Result<Void, any Error>?
    private var gates: [Gate<Void>] = []

    /// It parks on the store's clock, so that an effect that waits here holds up no virtual time.
    func wait(on clock: EffectClock) async throws {
        try await clock.park { gate in
            // Parking can take a hop, during which the renewal may have ended.
            if let result { gate.open(with: result) } else { gates.append(gate) }
        }
    }

    func resolve(_ result: Result<Void, any Error>) {
        self.result = result
        for gate in exchange(&gates, with: []) {
            gate.open(with: result)
        }
    }
}
