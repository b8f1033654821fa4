import Files
import LineEditor
import Login
import ReduxConsole
import ReduxSupport

/// The file of `--session`, which other programs may be using too.
@MainActor
package struct SessionFile: LoginStorage {
    /// Keeps other programs from renewing, and a first signal from ending this one.
    private final class RenewalLock {
        private let lock: FileLock
        private let work: VitalWork?

        init(_ lock: FileLock, isVital: Bool) {
            self.lock = lock
            work = isVital ? VitalWork() : nil
        }
    }

    private let file: PrivateFile
    private let backend: String
    private let run: LoginRun?

    package init(path: String, backend: String, run: Run<LoginState, LoginAction>? = nil) {
        file = PrivateFile(path: path)
        self.backend = backend
        self.run = run
    }

    package func load() throws -> SavedLogin? {
        let login = try decode(file.read())
        file.makePrivate()
        return login
    }

    package func save(_ login: SavedLogin) throws {
        try file.update { bytes in
            // A file of another backend or of a newer release is left as it is.
            do { _ = try decode(bytes) } catch  where error.isDamage {}
            return try encode(login)
        }
    }

    package func update(_ change: (SavedLogin?) -> SavedLogin?) throws {
        do {
            try file.update { try change(decode($0)).map(encode) }
        } catch {
            // The tokens must go even from a full disk, and that may make room for the e-mail.
            guard let old = try? load(), old.session != nil, let new = change(old),
                new.session == nil,
                (try? file.erase()) != nil
            else { throw error }
            try save(new)
        }
    }

    /// The holder lives in real time, whatever this program's clock says.
    package func lockRenewal() async throws -> AnyObject? {
        guard let run else { return nil }
        var countdown = Countdown(Effect.requestTimeout, step: .milliseconds(20))
        while let pause = countdown.nextStep {
            if CurrentEffect.isGivenUp { throw CancellationError() }
            // In a script's virtual time only its next lines can bring the answer, so a signal must
            // not wait for it.
            if let lock = try file.tryLock(for: "renewal") {
                return RenewalLock(lock, isVital: !run.clock.isVirtual || run.isInteractive)
            }
            // A prompt on the fake waits for effects to park, but a script must wait for the answer.
            let elapsed = try await ContinuousClock().measure {
                try await run.isInteractive ? run.clock.sleep(for: pause) : Task.sleep(for: pause)
            }
            countdown.count(elapsed)
        }
        run.warn(
            "another program has been renewing \(file.path) for \(Effect.requestTimeout.script); it may be stopped"
        )
        throw LoginError.timeout
    }

    private func encode(_ login: SavedLogin) throws -> [UInt8] {
        try VersionedJSON.encode(StoredLogin(login, backend: backend))
    }

    package func decode(_ bytes: [UInt8]) throws(VersionedJSON.Problem) -> SavedLogin? {
        // A file from `mktemp` is empty.
        if bytes.isEmpty { return nil }
        do throws(VersionedJSON.Problem) {
            let stored = try StoredLogin(decoding: bytes)
            try checkBackend(stored.backend)
            return try stored.login
        } catch {
            let message = FileError(.read, "the session in \(file.path)", reason: "\(error)")
            throw VersionedJSON.Problem(description: message.description, kind: error.kind)
        }
    }

    private func checkBackend(_ owner: String?) throws(VersionedJSON.Problem) {
        guard let owner else {
            throw VersionedJSON.Problem(description: "damaged: \"backend\" is missing")
        }
        guard owner != backend else { return }
        let other =
            owner.withoutQueries == backend.withoutQueries
            ? "one with another query" : backend.withoutQueries
        throw VersionedJSON.Problem(
            description: "it belongs to the backend \(owner.withoutQueries), not \(other)",
            kind: .foreign)
    }
}

extension String {
    /// A backend's name as it may be shown. The query of a URL may hold an API key.
    var withoutQueries: String { replacing(/[?#]\S*/, with: "") }
}
