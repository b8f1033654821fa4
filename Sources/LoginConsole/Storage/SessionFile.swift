import Files
import Login
import ReduxConsole
import ReduxSupport

/// The file of `--session`.
package struct SessionFile {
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
        try VersionedJSON.encode(StoredLogin(login, backend: backend))
    }

    package func decode(_ bytes: [UInt8]) throws(FileError) -> SavedLogin? {
        try file.decode(bytes, as: "the session") { bytes in
            let stored = try StoredLogin(decoding: bytes)
            guard let owner = stored.backend else {
                throw ConsoleError("damaged: \"backend\" is missing")
            }
            guard owner == backend else {
                throw ConsoleError("it belongs to the backend \(owner), not \(backend)")
            }
            return try stored.login
        }
    }
}
