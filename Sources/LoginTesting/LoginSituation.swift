import Login
import ReduxSupport

/// All that decides a login's future, with tokens renamed and times made relative to now.
struct LoginSituation: Hashable {
    private struct Request: Hashable {
        let request: FakeServer.Request?
        let isOfCurrentAttempt: Bool
        let isAwaited: Bool
        /// How long a renewal that a logout left behind is still obliged to revoke its tokens.
        let timeOwed: Duration?
    }

    private struct Revocation: Hashable {
        let token: Secret
        let stage: UnwantedTokens.Stage
        let failures: Int
    }

    private var state: LoginState
    private let revocations: [Revocation]
    private let deferredTokens: [Secret]
    private var requests: [Request] = []
    private let meanings: [TokenRenamer.Meaning]
    private let strikes: [String: FakeServer.Strikes]
    private let addedAccounts: [String: FakeAccount]
    private let claims: [String: String]
    private let hasAttempt: Bool
    /// Whether the attempt is by a method that is still under way.
    private let awaitsMethod: Bool
    private let mayRestore: Bool
    private let acceptedLogin: TokenRenamer.LoginName?

    @MainActor
    init(_ driver: LoginDriver) {
        let server = driver.api.server
        let now = driver.clock.now
        state = driver.state
        addedAccounts = server.addedAccounts
        claims = server.ledger.claims
        hasAttempt = driver.memory.attempt != nil
        awaitsMethod = driver.memory.attempt?.isByMethod == true && !driver.state.isLoggedIn
        mayRestore = driver.mayRestore
        strikes = server.strikes.compactMapValues { strikes in
            guard case .throttled(let end) = strikes else { return strikes }
            return end > now ? .throttled(until: end - now) : nil
        }

        var renamer = TokenRenamer(server: server, now: now)
        state.status = state.status.mapSecrets { renamer.rename($0) }
        if var session = state.session {
            session.issuedAt -= now
            state.status = .signedIn(session)
        }
        acceptedLogin = driver.memory.attempt?.accepted.map { renamer.name(of: $0) }
        for (kind, pending) in driver.openRequests {
            let deadline = kind == .refresh ? driver.memory.orphanedRenewals[pending.number] : nil
            requests.append(
                Request(
                    request: (pending.content as? FakeServer.Request).map { renamer.rename($0) },
                    isOfCurrentAttempt: driver.memory.isOfCurrentAttempt(
                        kind, number: pending.number),
                    isAwaited: pending.isAwaited,
                    timeOwed: deadline.flatMap { $0 > now ? $0 - now : nil }))
        }
        requests += driver.openApprovals.map {
            Request(
                request: nil,
                isOfCurrentAttempt: driver.memory.isOfCurrentAttempt(approval: $0.number),
                isAwaited: $0.isAwaited, timeOwed: nil)
        }
        revocations = driver.unwantedTokens().map {
            Revocation(
                token: renamer.rename($0.tokens.access), stage: $0.stage, failures: $0.failures)
        }
        deferredTokens = driver.memory.deferredTokens.map { renamer.rename($0) }
        meanings = renamer.meanings
    }
}

/// Numbers tokens in the order they are met, and notes what each would get from the server.
@MainActor
private struct TokenRenamer {
    struct LoginName: Hashable {
        let number: Int
        let account: String
    }

    enum Meaning: Hashable {
        /// `renewalsSince` is `nil` if the login is revoked.
        case token(FakeToken.Use, LoginName, renewalsSince: Int?, timeLeft: Duration)
        case challenge(FakeServer.Challenge)
        case worthless
    }

    let server: FakeServer
    let now: Duration
    private(set) var meanings: [Meaning] = []
    private var secrets: [Secret] = []
    private var logins: [FakeToken.Login] = []

    init(server: FakeServer, now: Duration) {
        self.server = server
        self.now = now
    }

    mutating func name(of login: FakeToken.Login) -> LoginName {
        LoginName(number: logins.number(login), account: login.account)
    }

    mutating func rename(_ secret: Secret) -> Secret {
        let number = secrets.number(secret)
        if number == meanings.count { meanings.append(meaning(of: secret)) }
        return Secret(String(number))
    }

    mutating func rename(_ request: FakeServer.Request) -> FakeServer.Request {
        switch request {
        case .login: request
        case .code(let code, let challenge): .code(code, challenge: rename(challenge))
        case .profile(let token): .profile(rename(token))
        case .refresh(let token): .refresh(rename(token))
        case .logout(let token): .logout(rename(token))
        }
    }

    private mutating func meaning(of secret: Secret) -> Meaning {
        if let token = FakeToken(secret) {
            let renewals = server.ledger.generation(of: token.login).map { $0 - token.generation }
            return .token(
                token.use, name(of: token.login), renewalsSince: renewals,
                timeLeft: max(token.expiry - now, .zero))
        }
        guard var challenge = server.challenges[secret], challenge.expiry > now else {
            return .worthless
        }
        challenge.expiry -= now
        return .challenge(challenge)
    }
}

extension Array where Element: Equatable {
    /// The element's index, after adding it if it is new.
    fileprivate mutating func number(_ element: Element) -> Int {
        if let index = firstIndex(of: element) { return index }
        append(element)
        return count - 1
    }
}
