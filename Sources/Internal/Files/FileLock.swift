import Foundation

/// A lock between programs, on a file that exists only for that. Dropping it unlocks.
///
/// The kernel frees the lock of a program that is killed, and the next holder removes its file.
package final class FileLock {
    private let path: Path
    private let file: File

    /// Takes the lock, or returns `nil` if one other program keeps it for all of `seconds`.
    /// Errors speak of `name`.
    init?(_ path: Path, name: String, owner: stat?, waitingUpTo seconds: Int) throws(FileError) {
        while true {
            let file = try File(path, flags: O_RDWR | O_CREAT | O_NOFOLLOW, for: .write, name: name)
            file.give(to: owner)
            guard try Self.lock(file, waitingUpTo: seconds) else { return nil }
            // If the last holder has removed this file, a lock on it keeps nobody out.
            guard file.status.isSameFile(as: path.status) else { continue }
            self.path = path
            self.file = file
            return
        }
    }

    deinit {
        unlink(path.text)
        flock(file.descriptor, LOCK_UN)
    }

    /// It polls because `flock` has no time-out, and it counts its tries so that time during which
    /// this program was stopped does not count.
    private static func lock(_ file: File, waitingUpTo seconds: Int) throws(FileError) -> Bool {
        var triesLeft = seconds * 200
        while flock(file.descriptor, LOCK_EX | LOCK_NB) != 0 {
            guard errno == EWOULDBLOCK else { throw FileError(.write, file.name) }
            guard triesLeft > 0 else { return false }
            triesLeft -= 1
            Thread.sleep(forTimeInterval: 1.0 / 200)
        }
        return true
    }
}
