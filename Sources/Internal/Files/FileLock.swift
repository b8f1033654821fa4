import Foundation
import Redux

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

    /// Polls, because `flock` has no time-out.
    private static func lock(_ file: File, waitingUpTo seconds: Int) throws(FileError) -> Bool {
        var countdown = Countdown(.seconds(seconds), step: .milliseconds(5))
        while flock(file.descriptor, LOCK_EX | LOCK_NB) != 0 {
            guard errno == EWOULDBLOCK else { throw FileError(.write, file.name) }
            guard let step = countdown.nextStep else { return false }
            countdown.count(
                ContinuousClock().measure { Thread.sleep(forTimeInterval: step / .seconds(1)) })
        }
        return true
    }
}
