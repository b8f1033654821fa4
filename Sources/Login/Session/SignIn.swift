import Redux

/// One sign-in, from its first tokens until the user is signed out.
///
/// It lends its token for an ``Authorizer``. For that it only asks the flow for a renewal, and
/// waits for the outcome.
@MainActor
final class SignIn {
    struct Token {
        let secret: Secret
        /// How many renewals came before it. Some servers renew a token without changing its text.
        let generation: Int
    }

    /// What the storage knows it by.
    var id = String(UInt64.random(in: 0 ... .max), radix: 36)
    /// It is empty until the profile gives it, if the sign-in did not.
    var email: String
    /// The storage's lock, while a renewal holds it.
    var renewalLock: AnyObject?
    /// What its latest renewal has brought, and saved.
    var renewedTokens: Tokens?
    private(set) var session: Session
    /// Whether the user has been signed out.
    private(set) var isOver = false

    /// Whether it is over, or its store has gone.
    private var hasEnded = false
    private weak var authorizer: Authorizer?
    private let clock: EffectClock
    private let askForRenewal: () -> Void
    private var generation = 0
    private var isTokenRefused = false
    private var renewalInFlight: RenewalOutcome?
    /// How many renewals in a row have not helped the call that caused them, and until when a refusal
    /// therefore causes none.
    private var futileRenewals: (count: Int, pauseEnd: Duration)?

    init(
        _ session: Session, email: String, clock: EffectClock, authorizer: Authorizer?,
        askForRenewal: @escaping () -> Void
    ) {
        self.session = session
        self.email = email
        self.clock = clock
        self.askForRenewal = askForRenewal
        self.authorizer = authorizer
        update(to: session)
        authorizer?.signIn = self
    }

    /// The sign-in as a storage keeps it. How a renewal is going means nothing to the next launch.
    var saved: SavedLogin {
        var login = SavedLogin(
            email: email, session: Session(tokens: session.tokens, issuedAt: session.issuedAt))
        login.signInID = id
        return login
    }

    /// Whether a server has refused the access token. A profile waits only for that, or for a renewal that is due.
    var wasTokenRefused: Bool {
        isTokenRefused || session.isProfileWaiting && !session.isDue(now: clock.now)
    }

    /// Within one sign-in, only a renewal changes the tokens.
    func isContinued(by next: Session, email nextEmail: String) -> Bool {
        next.tokens == session.tokens
            || renewalInFlight != nil
                && (next.tokens == renewedTokens || !email.isEmpty && nextEmail == email)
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

    func end(isOver: Bool) {
        self.isOver = isOver
        hasEnded = true
        if authorizer?.signIn === self { authorizer?.signIn = nil }
        // The next sign-in must not wait for a renewal whose tokens will only be revoked.
        if isOver { renewalLock = nil }
        renewalInFlight.take()?.resolve(.failure(LoginError.sessionExpired))
    }

    // MARK: Lending the token

    /// Returns a token that is not known to be dead, after a renewal if that takes one.
    func usableToken(afterRefusalOf refused: Token? = nil) async throws -> Token {
        if refused?.generation == generation {
            guard !isPausing else { throw LoginError.sessionExpired }
            isTokenRefused = true
        }
        if isTokenRefused || session.hasExpired(now: clock.now) {
            // The age is not checked again, or tokens with no life would be renewed without end.
            repeat { try await renew() } while isTokenRefused
        } else if session.renewal == .scheduled, session.isDue(now: clock.now), !hasEnded {
            askForRenewal()
        }
        guard !hasEnded else { throw LoginError.sessionExpired }
        return Token(secret: session.tokens.access, generation: generation)
    }

    /// Takes note that even a renewed token was refused, so that the fault is not the token's.
    func noteFutileRenewal() {
        guard !isPausing else { return }
        // Those that were long ago are forgotten.
        let count =
            futileRenewals.map { clock.now < $0.pauseEnd + .seconds(60) ? $0.count + 1 : 1 } ?? 1
        futileRenewals = (count, clock.now + min(.backoff(afterFailures: count), .seconds(60)))
    }

    private var isPausing: Bool { futileRenewals.map { clock.now < $0.pauseEnd } ?? false }

    private func renew() async throws {
        if case .backingOff(_, let error) = session.renewal, session.renewal.isThrottled, !hasEnded
        {
            throw error
        }
        // With no refresh token, this signs the user out.
        if renewalInFlight == nil, !hasEnded { askForRenewal() }
        guard let renewalInFlight else { throw LoginError.sessionExpired }
        try await renewalInFlight.wait(on: clock)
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
