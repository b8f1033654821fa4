import Foundation
import Login
import LoginOAuth

/// Waits on 127.0.0.1 for the browser to come back from a sign-in (RFC 8252, section 7.3).
///
/// Browsers also open idle connections and ask for icons, and any program can connect. Only a
/// request with the sign-in's own `state` ends the wait.
@MainActor
final class RedirectListener {
    /// Older connections are closed, so that idle ones cannot use up the descriptors.
    private static let connectionLimit = 64

    let url: String

    private let path: String
    private let descriptor: Int32
    private var sources: [Int32: any DispatchSourceRead] = [:]
    /// The connections, oldest first. Some may be closed by now.
    private var connections: [Int32] = []
    /// The group is empty once the port is free.
    private let listening = DispatchGroup()
    private let requests = AsyncStream<(connection: Int32, target: URL?)>.makeStream()
    /// The connection of the browser that has come back, and that waits for its page.
    private var browser: Int32?

    /// With no `fixedURL`, it takes any port that is free.
    init(at fixedURL: URL?) throws(LoginError) {
        #if canImport(Glibc)
            descriptor = socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0)
        #else
            descriptor = socket(AF_INET, SOCK_STREAM, 0)
        #endif
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_port = UInt16(fixedURL?.port ?? 0).bigEndian
        address.sin_addr.s_addr = inet_addr("127.0.0.1")
        var size = socklen_t(MemoryLayout<sockaddr_in>.size)
        var isOn: Int32 = 1
        setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &isOn, socklen_t(MemoryLayout<Int32>.size))
        let isListening = withUnsafeMutablePointer(to: &address) { [descriptor] in
            $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                bind(descriptor, $0, size) == 0 && listen(descriptor, 16) == 0
                    && getsockname(descriptor, $0, &size) == 0
            }
        }
        guard isListening else {
            let cause = String(cString: strerror(errno))
            close(descriptor)
            throw .misconfigured("Cannot listen for the browser on 127.0.0.1: \(cause)")
        }
        path = fixedURL.map { $0.path().isEmpty ? "/" : $0.path() } ?? "/callback"
        url = fixedURL?.absoluteString ?? "http://127.0.0.1:\(address.sin_port.bigEndian)\(path)"
        listening.enter()
        watch(descriptor, onClose: listening.leave) { [unowned self] in takeConnection() }
    }

    /// Returns the URL that the browser asks for once it has been to `signInURL`.
    func redirect(from signInURL: URL) async throws -> URL {
        let state = signInURL.values(ofParameter: "state").suffix(1)
        for await (connection, target) in requests.stream {
            if let target, target.path() == path, target.values(ofParameter: "state")[...] == state
            {
                browser = connection
                stopWatching(descriptor)
                return target
            }
            respond(
                on: connection, status: "404 Not Found",
                text: "This is not the sign-in that is under way.")
        }
        throw CancellationError()
    }

    /// Tells the browser how the sign-in went, and stops listening. It must be called.
    func finish(saying text: String) {
        if let browser { respond(on: browser, status: "200 OK", text: text) }
        for source in exchange(&sources, with: [:]).values {
            source.cancel()
        }
    }

    /// Takes no more connections, and returns when another listener can have the port.
    func freePort() async {
        stopWatching(descriptor)
        await withCheckedContinuation { continuation in
            listening.notify(queue: .main) { continuation.resume() }
        }
    }

    private func stopWatching(_ descriptor: Int32) {
        sources.removeValue(forKey: descriptor)?.cancel()
    }

    private func takeConnection() {
        let connection = accept(descriptor, nil, nil)
        guard connection >= 0 else { return }
        connections = connections.filter { sources[$0] != nil } + [connection]
        if connections.count > Self.connectionLimit { stopWatching(connections.removeFirst()) }
        var head: [UInt8] = []
        watch(connection) { [unowned self] in
            var bytes = [UInt8](repeating: 0, count: 1 << 16)
            let count = read(connection, &bytes, bytes.count)
            guard count > 0, head.count < bytes.count else {
                if connection == browser { browser = nil }
                return stopWatching(connection)
            }
            head += bytes.prefix(count)
            guard head.contains("\r\n\r\n".utf8) else { return }
            let words = String(decoding: exchange(&head, with: []), as: UTF8.self).split(
                separator: " ", maxSplits: 2)
            requests.continuation.yield(
                (
                    connection,
                    words.count == 3 && words[0] == "GET"
                        ? URL(requestTarget: String(words[1])) : nil
                ))
        }
    }

    /// The page is plain text, so nothing that a server has said can become markup.
    private func respond(on connection: Int32, status: String, text: String) {
        guard let source = sources.removeValue(forKey: connection) else { return }
        let response = """
            HTTP/1.1 \(status)\r
            Content-Type: text/plain; charset=utf-8\r
            X-Content-Type-Options: nosniff\r
            Cache-Control: no-store\r
            Connection: close\r
            \r
            \(text)

            """
        _ = write(connection, response, response.utf8.count)
        source.cancel()
    }

    private func watch(
        _ descriptor: Int32, onClose: @escaping @Sendable () -> Void = {},
        onInput: @escaping @MainActor () -> Void
    ) {
        // The browser that is started must not inherit it, and no peer may block the main thread.
        _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
        _ = fcntl(descriptor, F_SETFL, O_NONBLOCK)
        let source = DispatchSource.makeReadSource(fileDescriptor: descriptor, queue: .main)
        source.setEventHandler { MainActor.assumeIsolated(onInput) }
        source.setCancelHandler {
            close(descriptor)
            onClose()
        }
        source.activate()
        sources[descriptor] = source
    }
}
