import Foundation

/// An open file descriptor, without buffering. Dropping it closes what it opened.
package final class File: Sendable {
    package static let standardInput = File(descriptor: STDIN_FILENO, name: "stdin")
    package static let standardOutput = File(descriptor: STDOUT_FILENO, name: "stdout")
    package static let standardError = File(descriptor: STDERR_FILENO, name: "stderr")

    package let descriptor: Int32
    /// What to call the file in messages.
    package let name: String

    private init(descriptor: Int32, name: String) {
        self.descriptor = descriptor
        self.name = name
    }

    /// A file that this creates has its `mode` from its first moment: by default, private to the user.
    convenience init(
        _ path: Path,
        flags: Int32,
        for access: FileError.Access,
        name: String,
        mode: mode_t = 0o600
    ) throws(FileError) {
        let descriptor = open(path.text, flags | O_CLOEXEC | O_NOCTTY, mode)
        guard descriptor >= 0 else { throw FileError(access, name) }
        self.init(descriptor: descriptor, name: name)
    }

    package convenience init(reading path: String) throws(FileError) {
        try self.init(Path(path), flags: O_RDONLY, for: .read, name: path)
        if status.st_mode & S_IFMT == S_IFDIR { throw FileError(.read, path, code: EISDIR) }
    }

    /// Opens a file to write, creating it if need be. What it holds stays until `startAfresh()`.
    package convenience init(writing path: String, isPrivate: Bool = true) throws(FileError) {
        try self.init(
            Path(path, for: .write), flags: O_WRONLY | O_CREAT, for: .write, name: path,
            mode: isPrivate ? 0o600 : 0o666)
        guard !isRegular || flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK else {
            throw FileError(.write, path, reason: "another program is writing it")
        }
    }

    deinit {
        guard descriptor > STDERR_FILENO else { return }
        // A child process that is just starting shares the descriptor, and would keep its lock.
        flock(descriptor, LOCK_UN)
        close(descriptor)
    }

    /// If a standard stream is closed, the next file to be opened would take its place. This puts
    /// one there that fails when it is used.
    package static func reserveStandardDescriptors() {
        for descriptor in STDIN_FILENO...STDERR_FILENO where fcntl(descriptor, F_GETFD) < 0 {
            _ = open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY)
        }
    }

    package var isTerminal: Bool { isatty(descriptor) == 1 }
    package var isRegular: Bool { status.isRegular }

    /// The width of a terminal that knows its own.
    package var columns: Int? { size.ws_col > 1 ? Int(size.ws_col) : nil }

    /// The size of a terminal. It is zero for any other file.
    package var size: winsize {
        var size = winsize()
        _ = ioctl(descriptor, UInt(TIOCGWINSZ), &size)
        return size
    }

    package func isSameFile(as other: File) -> Bool {
        status.isSameFile(as: other.status)
    }

    var status: stat {
        var status = stat()
        fstat(descriptor, &status)
        return status
    }

    /// Gives a file that root has created to the owner of another, who could otherwise not open it.
    func give(to owner: stat?) {
        if let owner, geteuid() == 0, status.st_nlink == 1 {
            fchown(descriptor, owner.st_uid, owner.st_gid)
        }
    }

    /// Empties a regular file, and by default makes it private to the user.
    package func startAfresh(isPrivate: Bool = true) throws(FileError) {
        guard !isPrivate || fchmod(descriptor, 0o600) == 0, ftruncate(descriptor, 0) == 0,
            lseek(descriptor, 0, SEEK_SET) == 0
        else {
            throw FileError(.write, name)
        }
    }

    /// Whether a read would return at once, after waiting for that up to `milliseconds`.
    package func isReadable(within milliseconds: Int32 = 0) -> Bool {
        isReady(for: .read, within: milliseconds)
    }

    /// Suspends until a read would return at once.
    package func readable() async {
        await withCheckedContinuation { continuation in
            Thread.detachNewThread {
                while !self.isReadable(within: -1) {}
                continuation.resume()
            }
        }
    }

    private func isReady(for access: FileError.Access, within milliseconds: Int32) -> Bool {
        var request = pollfd(
            fd: descriptor, events: Int16(access == .read ? POLLIN : POLLOUT), revents: 0)
        return poll(&request, 1, milliseconds) > 0
    }

    /// Waits for some bytes, and returns up to `limit` of them; none at the end of the file.
    package func read(upTo limit: Int = 1 << 16) throws(FileError) -> [UInt8] {
        var count = 0
        while true {
            let bytes = [UInt8](unsafeUninitializedCapacity: limit) { buffer, filled in
                count = Foundation.read(descriptor, buffer.baseAddress, limit)
                filled = max(count, 0)
            }
            if count >= 0 { return bytes }
            try recover(.read)
        }
    }

    /// All the rest of a small file.
    package func readToEnd() throws(FileError) -> [UInt8] {
        var contents: [UInt8] = []
        while case let chunk = try read(), !chunk.isEmpty {
            contents += chunk
            guard contents.count <= 8 << 20 else { throw FileError(.read, name, code: EFBIG) }
        }
        return contents
    }

    package func write(_ bytes: [UInt8]) throws(FileError) {
        var rest = bytes[...]
        while !rest.isEmpty {
            let count = rest.withUnsafeBytes {
                Foundation.write(descriptor, $0.baseAddress, $0.count)
            }
            if count >= 0 { rest.removeFirst(count) } else { try recover(.write) }
        }
    }

    /// Returns if the call that just failed is worth trying again.
    private func recover(_ access: FileError.Access) throws(FileError) {
        if errno == EINTR { return }
        // Whoever gave us a standard stream may have left it non-blocking.
        guard errno == EAGAIN else { throw FileError(access, name) }
        _ = isReady(for: access, within: -1)
    }
}
