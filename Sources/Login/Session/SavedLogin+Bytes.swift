import Redux
import ReduxSupport

extension SavedLogin {
    /// Reads what ``encoded()`` wrote, in this release or an earlier one.
    ///
    /// - Throws: An error that names the cause, if the bytes are damaged or from a newer release.
    public init(decoding bytes: some Sequence<UInt8>) throws {
        self = try StoredLogin(decoding: Array(bytes)).login
    }

    /// The login as versioned JSON, with its times to the millisecond. The tokens are not
    /// encrypted, so keep the bytes somewhere private, such as the keychain.
    public func encoded() throws -> [UInt8] {
        try VersionedJSON.encode(StoredLogin(self))
    }
}

/// The stored format of a login, which is also that of a session file. Its times are seconds since
/// 1970.
package struct StoredLogin: Codable {
    private static let newestVersion = 1
    private static let timeLimit = 1e12

    /// Where the tokens may be sent. Only a session file has it.
    package let backend: String?
    private let version: Int
    private let email: String
    private let accessToken: String?
    private let refreshToken: String?
    private let idToken: String?
    private let scope: String?
    private let resources: [String]?
    private let userID: String?
    private let userClaims: String?
    private let issuedAt: Double?
    private let expiresAt: Double?
    private let signIn: String?
    private let signedInAt: Double?
    private let signedOutAt: Double?
    private let leasedBy: String?
    private let leasedUntil: Double?

    package init(_ login: SavedLogin, backend: String? = nil) {
        let session = login.session
        self.backend = backend
        version = Self.newestVersion
        email = login.email
        signIn = login.signInID
        signedInAt = login.signedInAt.map(Self.seconds)
        signedOutAt = login.signedOutAt.map(Self.seconds)
        leasedBy = login.lease?.holder
        leasedUntil = login.lease.map { Self.seconds($0.until) }
        accessToken = session?.tokens.access.reveal()
        refreshToken = session?.tokens.refresh?.reveal()
        idToken = session?.tokens.idToken?.reveal()
        scope = session?.tokens.scope
        resources = session?.tokens.resources
        userID = login.user?.id
        userClaims = login.user?.claimsJSON
        issuedAt = session.map { Self.seconds($0.issuedAt) }
        expiresAt = session.flatMap { session in
            session.tokens.lifetime.map { Self.seconds(session.issuedAt + $0) }
        }
    }

    package init(decoding bytes: [UInt8]) throws(VersionedJSON.Problem) {
        self = try VersionedJSON.decode(Self.self, from: bytes, newest: Self.newestVersion)
    }

    package var login: SavedLogin {
        get throws(VersionedJSON.Problem) {
            var login = SavedLogin(email: email, session: nil)
            login.signInID = signIn
            login.signedInAt = try Self.time(signedInAt)
            login.signedOutAt = try Self.time(signedOutAt)
            login.lease = try Self.time(leasedUntil).map { Lease(holder: leasedBy, until: $0) }
            if accessToken == nil, refreshToken == nil { return login }
            guard let accessToken, let issuedAt = try Self.time(issuedAt) else {
                throw VersionedJSON.Problem(
                    description: "damaged: \"accessToken\" or \"issuedAt\" is missing")
            }
            let expiry = try Self.time(expiresAt)
            let start = min(issuedAt, expiry ?? issuedAt)
            var tokens = Tokens(
                access: Secret(accessToken), refresh: refreshToken.map { Secret($0) },
                lifetime: expiry.map { $0 - start },
                user: userID.map { User(id: $0, claims: userClaims ?? "{}") },
                idToken: idToken.map { Secret($0) }, scope: scope)
            tokens.resources = resources
            login.session = Session(tokens: tokens, issuedAt: start)
            return login
        }
    }

    private static func seconds(_ time: Duration) -> Double {
        let limit = Duration.seconds(timeLimit)
        return Double(min(max(time, .zero - limit), limit).wholeMilliseconds) / 1000
    }

    private static func time(_ seconds: Double?) throws(VersionedJSON.Problem) -> Duration? {
        guard let seconds else { return nil }
        guard abs(seconds) <= timeLimit else {
            throw VersionedJSON.Problem(description: "damaged: a time is out of range")
        }
        return .milliseconds(Int64((seconds * 1000).rounded()))
    }
}

extension Error {
    /// Whether a storage threw this for bytes that no release can read, so that they hold nothing.
    package var isDamage: Bool {
        (self as? VersionedJSON.Problem).map { $0.kind != .foreign } ?? (self is DecodingError)
    }

    /// Whether waiting will not make the storage readable.
    var isUndecodable: Bool { self is VersionedJSON.Problem || self is DecodingError }
}
