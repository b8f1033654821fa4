import Foundation

/// A lock between programs, on a file that exists only for that. Dropping it unlocks.
///
/// The kernel frees the lock of a program that is killed, and the next holder removes its file.
package final class FileLock {
    private let path: Path
    private let file: File

    /// `nil` if another holds the lock and `waits` is false. Errors speak of `name`.
    init?(_ path: Path, name: String, waits: Bool) throws(FileError) {
        while true {
            let flags = O_RDWR | O_CREAT | O_NOFOLLOW
            let file = try File(path, flags: flags, for: .write, name: name)
            if flock(file.descriptor, waits ? LOCK_EX : LOCK_EX | LOCK_NB) != 0 {
                if errno == EWOULDBLOCK { return nil }
                guard errno == EINTR else { throw FileError(.write, name) }
            } else if file.status.isSameFile(as: path.status) {
                // Otherwise the last holder has removed this file, and it locks nobody out.
                (self.path, self.file) = (path, file)
                return
            }
        }
    }

    deinit {
        unlink(path.text)
        flock(file.descriptor, LOCK_UN)
    }
}
