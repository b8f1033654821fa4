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

    /// Where the tokens may be sent. Only a session file has it.
    package let backend: String?
    private let version: Int
    private let email: String
    private let accessToken: String?
    private let refreshToken: String?
    private let issuedAt: Double?
    private let expiresAt: Double?
    private let signIn: String?
    private let signedInAt: Double?
    private let leasedUntil: Double?

    package init(_ login: SavedLogin, backend: String? = nil) {
        let session = login.session
        self.backend = backend
        version = Self.newestVersion
        email = login.email
        signIn = login.signInID
        signedInAt = login.signedInAt.map(Self.seconds)
        leasedUntil = login.leasedUntil.map(Self.seconds)
        accessToken = session?.tokens.access.reveal()
        refreshToken = session?.tokens.refresh?.reveal()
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
            login.leasedUntil = try Self.time(leasedUntil)
            if accessToken == nil, refreshToken == nil { return login }
            guard let accessToken, let issuedAt = try Self.time(issuedAt) else {
                throw VersionedJSON.Problem(
                    description: "damaged: \"accessToken\" or \"issuedAt\" is missing")
            }
            let expiry = try Self.time(expiresAt)
            let start = min(issuedAt, expiry ?? issuedAt)
            let tokens = Tokens(
                access: Secret(accessToken), refresh: refreshToken.map { Secret($0) },
                lifetime: expiry.map { $0 - start })
            login.session = Session(tokens: tokens, issuedAt: start)
            return login
        }
    }

    private static func seconds(_ time: Duration) -> Double {
        Double(time.wholeMilliseconds) / 1000
    }

    private static func time(_ seconds: Double?) throws(VersionedJSON.Problem) -> Duration? {
        guard let seconds else { return nil }
        guard abs(seconds) <= 1e12 else {
            throw VersionedJSON.Problem(description: "damaged: a time is out of range")
        }
        return .milliseconds(Int64((seconds * 1000).rounded()))
    }
}
