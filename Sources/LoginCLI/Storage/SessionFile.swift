import Files
import Login
import ReduxConsole
import ReduxSupport

/// The file of `--session`.
package struct SessionFile {
    /// The stored format. Times are seconds since 1970.
    private struct Contents: Codable {
        static let newestVersion = 1

        var version: Int = newestVersion
        let backend: String
        let email: String
        var accessToken: String?
        var refreshToken: String?
        var issuedAt: Double?
        var expiresAt: Double?
    }

    let file: PrivateFile
    private let backend: String

    package init(path: String, backend: String) {
        file = PrivateFile(path: path)
        self.backend = backend
    }

    package func load() throws -> SavedLogin? {
        try decode(file.read())
    }

    /// Replaces the login with what `change` makes of the one that is there now, unless that is
    /// `nil`. No other program can come between the two.
    func update(_ change: (SavedLogin?) -> SavedLogin?) throws {
        try file.update { try change(decode($0)).map(encode) }
    }

    /// Throws unless a save would work now. It finds out by writing the same bytes again.
    func checkThatItCanBeSaved() throws {
        try file.update { $0 }
    }

    private func encode(_ login: SavedLogin) throws -> [UInt8] {
        var contents = Contents(backend: backend, email: login.email)
        if let session = login.session {
            contents.accessToken = session.tokens.access.reveal()
            contents.refreshToken = session.tokens.refresh?.reveal()
            contents.issuedAt = Self.seconds(session.issuedAt)
            contents.expiresAt = session.tokens.lifetime.map { Self.seconds(session.issuedAt + $0) }
        }
        return try VersionedJSON.encode(contents)
    }

    package func decode(_ bytes: [UInt8]) throws(FileError) -> SavedLogin? {
        try file.decode(bytes, as: "the session", newest: Contents.newestVersion, check: login)
    }

    private func login(in contents: Contents) throws(ConsoleError) -> SavedLogin {
        guard contents.backend == backend else {
            throw ConsoleError("it belongs to the backend \(contents.backend), not \(backend)")
        }
        return try SavedLogin(email: contents.email, session: Self.session(in: contents))
    }

    private static func session(in contents: Contents) throws(ConsoleError) -> Session? {
        if contents.accessToken == nil, contents.refreshToken == nil { return nil }
        guard let access = contents.accessToken, let issuedAt = try time(contents.issuedAt) else {
            throw ConsoleError("damaged: \"accessToken\" or \"issuedAt\" is missing")
        }
        let expiry = try time(contents.expiresAt)
        let start = min(issuedAt, expiry ?? issuedAt)
        let tokens = Tokens(
            access: Secret(access), refresh: contents.refreshToken.map { Secret($0) },
            lifetime: expiry.map { $0 - start })
        return Session(tokens: tokens, issuedAt: start)
    }

    private static func seconds(_ time: Duration) -> Double {
        Double(time.wholeMilliseconds) / 1000
    }

    private static func time(_ seconds: Double?) throws(ConsoleError) -> Duration? {
        guard let seconds else { return nil }
        guard (0...1e12).contains(seconds) else {
            throw ConsoleError("damaged: a time is out of range")
        }
        return .milliseconds(Int64((seconds * 1000).rounded()))
    }
}
