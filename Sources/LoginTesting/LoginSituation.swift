import Login
import ReduxSupport
import ReduxTesting

/// All that decides the future of a login and of the app around it, with tokens renamed and times made relative to now.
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
    private let own: StubbedSituation
    private let refusals: TokenRefusals?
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
    init(_ driver: LoginDriver, own: (Fingerprint.Substitution) -> StubbedSituation) {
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

        var renamer = TokenRenamer(driver)
        state.status = state.status.mapSecrets { renamer.rename($0) }
        if var session = state.session {
            session.issuedAt -= now
            state.status = .signedIn(session)
        }
        self.own = own { renamer.substitute($0) }
        let keeper = driver.keeper()
        refusals = keeper?.refusals?.relative(to: now)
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
        revocations = (keeper?.unwantedTokens.relative(to: now).entries ?? []).map {
            Revocation(
                token: renamer.rename($0.tokens.access, isInUse: false), stage: $0.stage,
                failures: $0.failures)
        }
        deferredTokens = driver.memory.deferredTokens.map { renamer.rename($0, isInUse: false) }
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
        /// The time is zero if the token has expired or is revoked, or will only be revoked.
        case access(LoginName, timeLeft: Duration)
        case refresh(LoginName, isAccepted: Bool)
        case challenge(FakeServer.Challenge)
        case worthless
    }

    private let driver: LoginDriver
    private let server: FakeServer
    private let now: Duration
    private(set) var meanings: [Meaning] = []
    private var secrets: [Secret] = []
    private var logins: [FakeToken.Login] = []

    init(_ driver: LoginDriver) {
        self.driver = driver
        server = driver.api.server
        now = driver.clock.now
    }

    /// What stands for a part of the app's own situation: a token, or the login's emptied place.
    mutating func substitute(_ value: Any) -> Fingerprint? {
        let type = type(of: value)
        if type == LoginState.self {
            return value as? LoginState == LoginState() ? .number(0) : nil
        }
        let text =
            type == Secret.self
            ? (value as? Secret)?.reveal() : type == String.self ? value as? String : nil
        guard let text, text.hasPrefix("fake-"), driver.token(Secret(text)) != nil else {
            return nil
        }
        return .text("fake-" + rename(Secret(text)).reveal())
    }

    mutating func name(of login: FakeToken.Login) -> LoginName {
        LoginName(number: logins.number(login), account: login.account)
    }

    /// Rename the tokens that are only to be revoked last, since the same one may be in use too.
    mutating func rename(_ secret: Secret, isInUse: Bool = true) -> Secret {
        let number = secrets.number(secret)
        if number == meanings.count { meanings.append(meaning(of: secret, isInUse: isInUse)) }
        return Secret(String(number))
    }

    mutating func rename(_ request: FakeServer.Request) -> FakeServer.Request {
        switch request {
        case .login: request
        case .code(let code, let challenge): .code(code, challenge: rename(challenge))
        case .profile(let token): .profile(rename(token))
        case .refresh(let token): .refresh(rename(token))
        case .logout(let token): .logout(rename(token, isInUse: false))
        }
    }

    private mutating func meaning(of secret: Secret, isInUse: Bool) -> Meaning {
        if let token = driver.token(secret) {
            let latest = server.ledger.generation(of: token.login)
            let login = name(of: token.login)
            guard token.use == .access else {
                return .refresh(login, isAccepted: token.generation >= latest ?? .max)
            }
            return .access(
                login, timeLeft: latest != nil && isInUse ? max(token.expiry - now, .zero) : .zero)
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
