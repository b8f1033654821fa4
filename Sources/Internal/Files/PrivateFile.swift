import Foundation

/// A small file that only its user can read, and that is only ever replaced whole: a kill at any
/// moment leaves the old contents or the new.
package struct PrivateFile: Sendable {
    package let path: String
    private let createsFolder: Bool

    package init(path: String) {
        self.path = path
        createsFolder = false
    }

    /// A file under `$XDG_STATE_HOME`, or `nil` if the user has no home.
    package init?(
        stateFile name: String,
        environment: [String: String] = ProcessInfo.processInfo.environment
    ) {
        // The XDG specification says to ignore a relative path.
        let candidates = [environment["XDG_STATE_HOME"], environment["HOME"]?.appendingStateFolder]
        guard let folder = candidates.compactMap(\.self).first(where: { $0.hasPrefix("/") }) else {
            return nil
        }
        path = "\(folder)/\(name)"
        createsFolder = true
    }

    /// The contents; empty if there is no such file.
    package func read() throws(FileError) -> [UInt8] {
        let file: File
        do {
            // Without O_NONBLOCK, opening a named pipe would wait for a writer.
            file = try File(Path(path), flags: O_RDONLY | O_NONBLOCK, for: .read, name: path)
        } catch {
            if error.isMissingFile { return [] }
            throw error
        }
        guard file.isRegular else { throw FileError(.read, path, reason: "not a regular file") }
        return try file.readToEnd()
    }

    /// Returns what `decode` makes of this file's `bytes`, or `nil` if there are none, as in a file
    /// from `mktemp`. Any problem is reported as one with `subject`, such as "the scores".
    package func decode<Value>(
        _ bytes: [UInt8], as subject: String, by decode: ([UInt8]) throws -> Value
    ) throws(FileError) -> Value? {
        if bytes.isEmpty { return nil }
        do {
            return try decode(bytes)
        } catch {
            throw FileError(.read, "\(subject) in \(path)", reason: "\(error)")
        }
    }

    /// Replaces the contents with what `change` makes of them, unless that is `nil`. Other programs
    /// that update the file wait their turn for up to `seconds`, so neither's change is lost.
    package func update(waitingUpTo seconds: Int = 5, _ change: ([UInt8]) throws -> [UInt8]?) throws
    {
        let target = try target
        if createsFolder { Self.createFolder(above: URL(filePath: target.text)) }
        // Root writes on behalf of whoever owns the file, or the home that it is in.
        let owner = target.status ?? (createsFolder ? target.folder.status : nil)
        guard
            let lock = try FileLock(
                target.hiddenSibling("lock"), name: path, owner: owner, waitingUpTo: seconds)
        else {
            throw FileError(
                .write, path,
                reason: "another program has kept it locked for \(seconds)s; it may be stopped"
            )
        }
        defer { withExtendedLifetime(lock) {} }
        guard let contents = try change(read()) else { return }

        // One fixed name, so that the next save clears away what a kill left behind.
        let draftPath = target.hiddenSibling("draft")
        unlink(draftPath.text)
        defer { unlink(draftPath.text) }
        let draft = try File(draftPath, flags: O_WRONLY | O_CREAT | O_EXCL, for: .write, name: path)
        draft.give(to: owner)
        try draft.write(contents)
        guard fsync(draft.descriptor) == 0, rename(draftPath.text, target.text) == 0 else {
            throw FileError(.write, path)
        }
        // Syncing the folder makes the rename outlast a power cut, but not every folder allows it.
        if let folder = try? File(target.folder, flags: O_RDONLY, for: .write, name: path) {
            guard fsync(folder.descriptor) == 0 || errno != EIO else {
                throw FileError(.write, path)
            }
        }
    }

    /// Empties the file, which needs no room on the disk and no right to its folder.
    package func erase() throws(FileError) {
        let file = try File(target, flags: O_WRONLY | O_TRUNC | O_NONBLOCK, for: .write, name: path)
        fsync(file.descriptor)
    }

    /// Takes a lock beside the file, for work that takes too long to do inside ``update(_:)``.
    /// Returns `nil` if another program holds it.
    package func tryLock(for purpose: String) throws(FileError) -> FileLock? {
        try FileLock(
            target.hiddenSibling(purpose), name: path, owner: target.status, waitingUpTo: 0)
    }

    /// Takes away any right that others have to the file.
    package func makePrivate() {
        guard let target = try? target, let mode = target.status?.st_mode, mode & 0o077 != 0 else {
            return
        }
        chmod(target.text, mode & 0o700)
    }

    /// Each new folder belongs to the owner of the one above. If this fails, taking the lock gives the reason.
    private static func createFolder(above file: URL) {
        let folder = file.deletingLastPathComponent()
        guard !FileManager.default.fileExists(atPath: folder.path), folder.path != file.path else {
            return
        }
        createFolder(above: folder)
        guard mkdir(folder.path, 0o700) == 0, let owner = try? Path(folder.path).folder.status
        else { return }
        if geteuid() == 0 { lchown(folder.path, owner.st_uid, owner.st_gid) }
    }

    /// Replacing a link itself would leave the file that it names behind, secrets and all.
    private var target: Path {
        get throws(FileError) { try Path(path, for: .write).followingLinks }
    }
}

extension String {
    fileprivate var appendingStateFolder: String? { isEmpty ? nil : self + "/.local/state" }
}
