import Redux

/// What the fake knows and how it decides. It never waits.
@MainActor
package final class FakeServer {
    package enum Request: Hashable, Sendable {
        case login(email: String, password: Secret)
        case code(Secret, challenge: Secret)
        case profile(Secret)
        case refresh(Secret)
        case logout(Secret)

        package var kind: RequestKind {
            switch self {
            case .login: .login
            case .code: .code
            case .profile: .profile
            case .refresh: .refresh
            case .logout: .logout
            }
        }
    }

    /// The wrong passwords in a row for one e-mail, and the throttle that the fifth brings.
    package enum Strikes: Hashable {
        case count(Int)
        case throttled(until: Duration)
    }

    package struct Challenge: Hashable {
        package let account: String
        package var expiry: Duration
        var wrongCodes = 0
    }

    package static let strikeLimit = 5
    private static let throttleTime: Duration = .seconds(30)
    private static let challengeLifetime: Duration = .seconds(300)

    package private(set) var strikes: [String: Strikes] = [:]
    package private(set) var challenges: [Secret: Challenge] = [:]
    package internal(set) var ledger: TokenLedger
    package private(set) var addedAccounts: [String: FakeAccount] = [:]
    /// The account of the person who is approving a sign-in just now.
    var approver: String?
    /// A search with fewer faults than it takes to be throttled need not count them.
    package var countsWrongSecrets = true
    private var challengeCount = 0
    /// The count at which expired challenges are next dropped. That is done seldom enough to cost
    /// each login a constant time.
    private var nextSweep = 0

    init(startedAt: Duration) {
        ledger = TokenLedger(startedAt: startedAt)
    }

    func add(_ account: FakeAccount) {
        addedAccounts[EmailAddress.key(account.email)] = account
    }

    func account(for key: String) -> FakeAccount? {
        addedAccounts[key] ?? FakeAccount.builtIn.first { $0.email == key }
    }

    func profile(for token: Secret, now: Duration) throws(LoginError) -> Profile {
        guard let account = try account(for: ledger.authorise(token, now: now)) else {
            throw .sessionExpired
        }
        return account.profile
    }

    func logIn(email: String, password: Secret, now: Duration) throws(LoginError) -> LoginResponse {
        let key = EmailAddress.key(email)
        if case .throttled(let end) = strikes[key], now < end {
            throw .throttled(retryAfter: (end - now).roundedUpToSeconds)
        }
        guard let account = account(for: key), account.password == password else {
            guard countsWrongSecrets else { throw .invalidCredentials }
            let count = if case .count(let earlier) = strikes[key] { earlier + 1 } else { 1 }
            strikes[key] =
                count < Self.strikeLimit
                ? .count(count) : .throttled(until: now + Self.throttleTime)
            throw .invalidCredentials
        }
        strikes[key] = nil
        guard account.code != nil else { return .signedIn(ledger.grant(to: key, now: now)) }
        challengeCount += 1
        let challenge = Secret("fake-challenge:\(challengeCount)")
        if challengeCount >= nextSweep {
            challenges = challenges.filter { now < $0.value.expiry }
            nextSweep = challengeCount + challenges.count + 1
        }
        challenges[challenge] = Challenge(account: key, expiry: now + Self.challengeLifetime)
        return .needsCode(challenge: challenge)
    }

    func verify(
        _ code: Secret,
        for token: Secret,
        now: Duration
    ) throws(LoginError) -> Tokens {
        guard var challenge = challenges.removeValue(forKey: token), now < challenge.expiry else {
            throw .codeExpired
        }
        guard code == account(for: challenge.account)?.code else {
            if countsWrongSecrets { challenge.wrongCodes += 1 }
            if challenge.wrongCodes < Self.strikeLimit { challenges[token] = challenge }
            throw .invalidCode
        }
        return ledger.grant(to: challenge.account, now: now)
    }
}

extension Duration {
    /// The duration as a `Retry-After` header would give it.
    fileprivate var roundedUpToSeconds: Duration {
        .seconds(components.seconds + (components.attoseconds > 0 ? 1 : 0))
    }
}
