import Redux
import ReduxSupport

/// Issues the fake's tokens, and knows which are still good.
///
/// The ledger lists live logins instead of revoked tokens, so signing in and out takes no memory for good.
package struct TokenLedger {
    private static let lifetime: Duration = .seconds(3600)

    private let origin: Int64
    /// The generation of the current refresh token, for each login that is not revoked.
    private var generations: [FakeToken.Login: Int] = [:]
    /// Logins from other processes, each taken on trust when it was first seen.
    private var adopted: Set<FakeToken.Login> = []
    /// The last time that credentials were accepted.
    package private(set) var latestLogin: FakeToken.Login?
    /// The access token that was issued last.
    package private(set) var latestAccess: FakeToken?
    /// The claims of each account that a test has given some.
    package internal(set) var claims: [String: String] = [:]

    init(startedAt: Duration) {
        origin = startedAt.wholeMilliseconds
    }

    private var loginCount: Int { latestLogin?.serial ?? 0 }

    /// The generation of the refresh token that would be accepted; `nil` if the login is revoked.
    package func generation(of login: FakeToken.Login) -> Int? {
        generations[login]
    }

    mutating func grant(to account: String, now: Duration) -> Tokens {
        let login = FakeToken.Login(origin: origin, serial: loginCount + 1, account: account)
        latestLogin = login
        return issue(login, generation: 0, now: now)
    }

    /// The account that an access token opens.
    mutating func authorise(_ secret: Secret, now: Duration) throws(LoginError) -> String {
        guard let token = liveToken(secret), token.use == .access, now < token.expiry else {
            throw .sessionExpired
        }
        return token.login.account
    }

    mutating func renew(_ secret: Secret, now: Duration) throws(LoginError) -> Tokens {
        // A later generation comes from another process that shares the session.
        guard let token = liveToken(secret), token.use == .refresh,
            token.generation >= generations[token.login, default: .max]
        else { throw .sessionExpired }
        return issue(token.login, generation: token.generation &+ 1, now: now)
    }

    mutating func revoke(_ secret: Secret) {
        if let token = liveToken(secret) { generations[token.login] = nil }
    }

    private mutating func issue(_ login: FakeToken.Login, generation: Int, now: Duration) -> Tokens
    {
        generations[login] = generation
        let expiry = now + Self.lifetime
        let access = FakeToken(use: .access, login: login, generation: generation, expiry: expiry)
        let refresh = FakeToken(use: .refresh, login: login, generation: generation, expiry: expiry)
        latestAccess = access
        return Tokens(
            access: access.secret, refresh: refresh.secret, lifetime: Self.lifetime,
            user: User(id: "user:" + login.account, claims: claims[login.account] ?? "{}"))
    }

    private mutating func liveToken(_ secret: Secret) -> FakeToken? {
        guard let token = FakeToken(secret)
        else { return nil }
        let login = token.login
        let isOwn = login.origin == origin && login.serial <= loginCount
        if !isOwn, FakeAccount.builtIn.contains(where: { $0.email == login.account }),
            adopted.insert(login).inserted
        {
            generations[login] = token.generation
        }
        return generations[login] == nil ? nil : token
    }
}
