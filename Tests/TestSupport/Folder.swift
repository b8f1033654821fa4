import Foundation

/// The checkout that the tests were built from.
package enum Project {
    package static let root: String = URL(fileURLWithPath: #filePath)
        .deletingLastPathComponent().deletingLastPathComponent().deletingLastPathComponent().path

    /// The folder of the programs under test: next to the tests, unless `LOGINFLOW_PROGRAMS` says.
    package static let programs: String =
        ProcessInfo.processInfo.environment["LOGINFLOW_PROGRAMS"] ?? products

    #if os(Linux)
        package static let isLinux = true
        private static let products: String = Bundle.main.bundlePath
    #else
        package static let isLinux = false
        /// The main bundle is Xcode's test runner, and the tests are a bundle among the products.
        private static let products: String = Bundle(for: Folder.self).bundleURL
            .deletingLastPathComponent().path
    #endif

    /// The full paths of the files under `folder` that end in `suffix`.
    package static func files(in folder: String, endingIn suffix: String) -> [String] {
        let names = FileManager.default.subpaths(atPath: "\(root)/\(folder)") ?? []
        return names.filter { $0.hasSuffix(suffix) }.sorted().map { "\(root)/\(folder)/\($0)" }
    }

    /// The login's scripts for the fake. One that has an API's description beside it needs that server.
    package static let loginScripts: [String] = ["Tests", "Scripts"]
        .flatMap { files(in: $0, endingIn: ".login") }
        .filter { !FileManager.default.fileExists(atPath: $0.replacing(/login$/, with: "json")) }

    package static func read(_ path: String) throws -> String {
        try String(contentsOfFile: path.hasPrefix("/") ? path : "\(root)/\(path)", encoding: .utf8)
    }
}

/// A temporary folder to run programs in. It goes when it is dropped.
package final class Folder: Sendable {
    package let path: String = NSTemporaryDirectory() + "loginflow-" + UUID().uuidString

    package init() throws {
        try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true)
    }

    deinit {
        try? FileManager.default.removeItem(atPath: path)
    }

    package func write(_ text: String, to name: String) throws {
        let url = URL(fileURLWithPath: "\(path)/\(name)")
        try FileManager.default.createDirectory(
            at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
        try Data(text.utf8).write(to: url)
    }

    package func read(_ name: String) throws -> String {
        try String(
            decoding: Data(contentsOf: URL(fileURLWithPath: "\(path)/\(name)")), as: UTF8.self)
    }

    /// Locks a file as another program might, creating it if need be, until the result is closed.
    package func lock(_ name: String) throws -> FileHandle {
        let flags = (name == "." ? 0 : O_CREAT) | O_RDONLY | O_CLOEXEC
        let descriptor = open("\(path)/\(name)", flags, 0o600)
        guard flock(descriptor, LOCK_EX) == 0 else { throw POSIXError(.EIO) }
        return FileHandle(fileDescriptor: descriptor, closeOnDealloc: true)
    }

    package func mode(of name: String) throws -> Int? {
        try FileManager.default.attributesOfItem(atPath: "\(path)/\(name)")[.posixPermissions]
            as? Int
    }

    package var names: [String] {
        ((try? FileManager.default.contentsOfDirectory(atPath: path)) ?? []).sorted()
    }
}
