import Foundation

/// A path that a user gave, as the kernel reads it, but with a leading `~/` as `$HOME`.
///
/// Nothing tidies it: where `link/..` leads depends on the link, so `URL` would change its meaning.
package struct Path: Sendable {
    package let text: String

    package init(_ typed: String, for access: FileError.Access = .read) throws(FileError) {
        guard !typed.utf8.contains(0) else { throw FileError(access, typed, code: EINVAL) }
        guard typed.utf8.starts(with: "~/".utf8) else {
            text = typed
            return
        }
        guard let home = ProcessInfo.processInfo.environment["HOME"], !home.isEmpty else {
            throw FileError(access, typed, reason: "HOME is not set")
        }
        text = home + String(typed.unicodeScalars.dropFirst())
    }

    private init(text: String) {
        self.text = text
    }

    var folder: Path { Path(text: parts.folder + ".") }

    /// The file at the end of any symbolic links, which need not exist.
    var followingLinks: Path {
        var path = self
        // The kernel gives up after as many, and then opening the file says so.
        for _ in 0..<40 {
            guard let next = try? FileManager.default.destinationOfSymbolicLink(atPath: path.text)
            else { break }
            path = Path(
                text: next.utf8.first == UInt8(ascii: "/") ? next : path.parts.folder + next)
        }
        return path
    }

    /// `.NAME.suffix`, in the same folder. A name that would then be too long is cut.
    func hiddenSibling(_ suffix: String) -> Path {
        Path(
            text:
                "\(parts.folder).\(String(decoding: parts.name.utf8.prefix(240), as: UTF8.self)).\(suffix)"
        )
    }

    /// Whether both lead to one regular file, or would once it is created.
    package func isSameFile(as other: Path) -> Bool {
        if let status { return status.isRegular && status.isSameFile(as: other.status) }
        let mine = followingLinks
        let theirs = other.followingLinks
        return mine.parts.name == theirs.parts.name
            && mine.folder.status?.isSameFile(as: theirs.folder.status) == true
    }

    /// What the folder holds, with a slash after each folder in it.
    package var entries: [String] {
        let names = (try? FileManager.default.contentsOfDirectory(atPath: folder.text)) ?? []
        return names.sorted().map { name in
            Path(text: parts.folder + name + "/").status == nil ? name : name + "/"
        }
    }

    package var isRegularFile: Bool { status?.isRegular == true }

    /// Whether it leads to a pipe, a device or a folder.
    package var isSpecialFile: Bool { status?.isRegular == false }

    var status: stat? {
        var status = stat()
        return stat(text, &status) == 0 ? status : nil
    }

    /// The folder is empty, or ends in a slash.
    private var parts: (folder: String, name: String) {
        let scalars = text.unicodeScalars
        let split = scalars.lastIndex(of: "/").map(scalars.index(after:)) ?? scalars.startIndex
        return (String(scalars[..<split]), String(scalars[split...]))
    }
}

extension stat {
    var isRegular: Bool { st_mode & S_IFMT == S_IFREG }

    func isSameFile(as other: stat?) -> Bool {
        st_dev == other?.st_dev && st_ino == other?.st_ino
    }
}
