import Redux

/// Lends one sign-in's token for an ``Authorizer``. When the token will not do, the lender asks the
/// flow for a renewal, and waits for the outcome.
@MainActor
final class TokenLender {
    struct Token {
        let secret: Secret
        /// How many renewals came before it. Some servers renew a token without changing its text.
        let generation: Int
    }

    private(set) var session: Session
    /// The owner is `nil` once the sign-in is over, or its store has gone.
    private weak var owner: SessionOwner?
    private weak var authorizer: Authorizer?
    private let clock: EffectClock
    private var generation = 0
    private(set) var refusals = TokenRefusals()
    private var renewalInFlight: RenewalOutcome?

    init(_ session: Session, owner: SessionOwner, clock: EffectClock) {
        self.session = session
        self.owner = owner
        self.clock = clock
        authorizer = owner.authorizer
        renewalInFlight = session.renewal.isInFlight ? RenewalOutcome() : nil
        authorizer?.lender = self
    }

    /// Whether the access token has expired or been refused. A profile waits only for that, or for a
    /// renewal that is due.
    var hasTokenRunOut: Bool {
        refusals.isTokenRefused || session.hasExpired(now: clock.now)
            || session.isProfileWaiting && !session.isDue(now: clock.now)
    }

    /// Follows a change of the session, and passes a renewal's outcome to the calls that wait for it.
    func update(to session: Session) {
        let old = exchange(&self.session, with: session)
        switch session.renewal {
        case .inFlight:
            renewalInFlight = renewalInFlight ?? RenewalOutcome()
        case .backingOff(_, let error):
            renewalInFlight.take()?.resolve(.failure(error))
        case .scheduled:
            guard old.renewal != .scheduled || session.isRenewal(of: old) else { return }
            generation += 1
            refusals.isTokenRefused = false
            renewalInFlight.take()?.resolve(.success(()))
        }
    }

    func end() {
        owner = nil
        if authorizer?.lender === self { authorizer?.lender = nil }
        renewalInFlight.take()?.resolve(.failure(LoginError.sessionExpired))
    }

    /// Returns a token that is not known to be dead, after a renewal if that takes one.
    func usableToken(afterRefusalOf refused: Token? = nil) async throws -> Token {
        owner?.keeper.sync()
        if refused?.generation == generation {
            guard !refusals.isPausing(now: clock.now) else { throw LoginError.sessionExpired }
            refusals.isTokenRefused = true
        }
        if refusals.isTokenRefused || session.hasExpired(now: clock.now) {
            // The age is not checked again, or tokens with no life would be renewed without end.
            repeat { try await renew() } while refusals.isTokenRefused
        } else if session.renewal == .scheduled, session.isDue(now: clock.now) {
            owner?.tell(.renewalDue)
        }
        guard owner != nil else { throw LoginError.sessionExpired }
        return Token(secret: session.tokens.access, generation: generation)
    }

    /// Takes note that even a renewed token was refused, so that the fault is not the token's.
    func noteFutileRenewal() {
        refusals.noteFutileRenewal(now: clock.now)
    }

    private func renew() async throws {
        guard owner != nil else { throw LoginError.sessionExpired }
        if case .backingOff(_, let error) = session.renewal, session.renewal.isThrottled {
            throw error
        }
        // With no refresh token, this signs the user out.
        if renewalInFlight == nil { owner?.tell(.renewalDue) }
        guard let renewalInFlight else { throw LoginError.sessionExpired }
        try await renewalInFlight.wait(on: clock)
    }
}

/// The outcome of one renewal, which any number of calls can wait for.
@MainActor
private final class RenewalOutcome {
    private var result: Result<Void, any Error>?
    private var gates: [Gate<Void>] = []

    /// The call parks on the store's clock, so that an effect that waits here holds up no virtual time.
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
