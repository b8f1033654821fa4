import Foundation

/// A small file that only its user can read, and that is only ever replaced whole: a kill at any
/// moment leaves the old contents or the new.
package struct PrivateFile: Sendable {
    private static let sizeLimit: Int = 8 << 20

    package let path: String
    private let createsFolder: Bool

    package init(path: String) {
        self.path = path
        createsFolder = false
    }

    /// A file in `$XDG_STATE_HOME/loginflow`, or `nil` if the user has no home.
    package init?(
        stateFile name: String,
        environment: [String: String] = ProcessInfo.processInfo.environment
    ) {
        // The XDG specification says to ignore a relative path.
        let candidates = [environment["XDG_STATE_HOME"], environment["HOME"]?.appendingStateFolder]
        guard let folder = candidates.compactMap(\.self).first(where: { $0.hasPrefix("/") }) else {
            return nil
        }
        path = "\(folder)/loginflow/\(name)"
        createsFolder = true
    }

    /// The contents; empty if there is no such file.
    package func read() throws(FileError) -> [UInt8] {
        let file: File
        do {
            // Without O_NONBLOCK, opening a named pipe would wait for a writer.
            file = try File(path, flags: O_RDONLY | O_NONBLOCK, for: .read)
        } catch {
            if error.isMissingFile { return [] }
            throw error
        }
        guard file.isRegular else { throw FileError(.read, path, reason: "not a regular file") }
        var contents: [UInt8] = []
        while case let chunk = try file.read(), !chunk.isEmpty {
            contents += chunk
            guard contents.count <= Self.sizeLimit else {
                throw FileError(.read, path, code: EFBIG)
            }
        }
        return contents
    }

    /// Replaces the contents with what `change` makes of them. Other processes that update the
    /// file wait their turn, so neither's change is lost.
    package func update(_ change: ([UInt8]) throws -> [UInt8]) throws {
        let target = Self.followingLinks(URL(fileURLWithPath: path, isDirectory: false))
        let folderURL = target.deletingLastPathComponent()
        if createsFolder {
            // If this fails, opening the folder gives the reason.
            try? FileManager.default.createDirectory(
                at: folderURL, withIntermediateDirectories: true,
                attributes: [.posixPermissions: 0o700])
        }
        let folder = try File(folderURL.path, flags: O_RDONLY, for: .write, name: path)
        while flock(folder.descriptor, LOCK_EX) != 0, errno == EINTR {}
        defer { flock(folder.descriptor, LOCK_UN) }

        let contents = try change(read())
        // One fixed name, so that the next save clears away what a kill left behind.
        let draftPath = "\(folderURL.path)/.\(target.lastPathComponent).draft"
        unlink(draftPath)
        defer { unlink(draftPath) }
        let draft = try File(draftPath, flags: O_WRONLY | O_CREAT | O_EXCL, for: .write, name: path)
        try draft.write(contents)
        guard fsync(draft.descriptor) == 0, rename(draftPath, target.path) == 0 else {
            throw FileError(.write, path)
        }
    }

    /// Replacing a link itself would leave the file that it names behind, secrets and all.
    private static func followingLinks(_ url: URL, hopsLeft: Int = 16) -> URL {
        guard hopsLeft > 0,
            let next = try? FileManager.default.destinationOfSymbolicLink(atPath: url.path)
        else { return url }
        let path = next.hasPrefix("/") ? next : "\(url.deletingLastPathComponent().path)/\(next)"
        return followingLinks(
            URL(fileURLWithPath: path, isDirectory: false), hopsLeft: hopsLeft - 1)
    }
}

extension String {
    fileprivate var appendingStateFolder: String? { isEmpty ? nil : self + "/.local/state" }
}
