import Foundation
import Synchronization

/// A small HTTP server on 127.0.0.1 that answers as a test tells it to.
final class StubServer: Sendable {
    struct Request: Sendable {
        let path: String
        /// The request line and the headers.
        let head: String
        let body: String

        /// The value of each header of this name.
        subscript(header: String) -> [String] {
            head.components(separatedBy: "\r\n").filter { $0.hasPrefix(header + ":") }
                .map { $0.dropFirst(header.count + 1).trimmingCharacters(in: .whitespaces) }
        }
    }

    enum Reply: Sendable {
        case answer(Int, String = "", headers: [String] = [])
        /// Sends these bytes and hangs up.
        case raw(String)
        /// Sends bytes that need not be UTF-8, and hangs up.
        case bytes([UInt8])
        /// Sends the first text, then the second over and over until the client hangs up.
        case endless(String, repeating: String)
        /// Sends nothing, and waits for the client to hang up.
        case silence
    }

    enum Event { case silentRequestArrived, clientHungUp }

    private final class Log: Sendable {
        let requests = Mutex<[Request]>([])
    }

    let url: String
    let events: AsyncStream<Event>
    private let listener: Int32
    private let log = Log()

    var requests: [Request] { log.requests.withLock { $0 } }

    /// `reply` gets each request and the server's own URL.
    init(reply: @escaping @Sendable (Request, String) -> Reply) throws {
        let (listener, url) = try Self.boundSocket()
        let (events, continuation) = AsyncStream<Event>.makeStream()
        self.listener = listener
        self.url = url
        self.events = events
        listen(listener, 16)
        Thread.detachNewThread { [log] in
            while case let connection = accept(listener, nil, nil), connection >= 0 {
                Thread.detachNewThread {
                    defer { close(connection) }
                    guard let request = Self.readRequest(from: connection) else { return }
                    log.requests.withLock { $0.append(request) }
                    Self.deliver(reply(request, url), on: connection, events: continuation)
                }
            }
            close(listener)
        }
    }

    deinit {
        shutdown(listener, Int32(SHUT_RDWR))
    }

    /// Until it listens, connections to its URL are refused.
    static func boundSocket() throws -> (descriptor: Int32, url: String) {
        #if canImport(Glibc)
            let descriptor = socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0)
        #else
            let descriptor = socket(AF_INET, SOCK_STREAM, 0)
        #endif
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_addr.s_addr = inet_addr("127.0.0.1")
        var length = socklen_t(MemoryLayout.size(ofValue: address))
        let isBound = withUnsafeMutablePointer(to: &address) { pointer in
            pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                bind(descriptor, $0, length) == 0 && getsockname(descriptor, $0, &length) == 0
            }
        }
        guard isBound else { throw POSIXError(.EADDRNOTAVAIL) }
        return (descriptor, "http://127.0.0.1:\(UInt16(bigEndian: address.sin_port))")
    }

    private static func receive(from connection: Int32) -> String? {
        var buffer = [UInt8](repeating: 0, count: 1 << 16)
        let count = recv(connection, &buffer, buffer.count, 0)
        return count > 0 ? String(decoding: buffer[..<count], as: UTF8.self) : nil
    }

    private static func readRequest(from connection: Int32) -> Request? {
        var text = ""
        while let more = receive(from: connection) {
            text += more
            let parts = text.components(separatedBy: "\r\n\r\n")
            let length = text.firstMatch(of: /Content-Length: (\d+)/).flatMap { Int($0.1) } ?? 0
            guard parts.count == 2, parts[1].utf8.count >= length else { continue }
            return Request(
                path: parts[0].components(separatedBy: " ")[1], head: parts[0], body: parts[1])
        }
        return nil
    }

    private static func deliver(
        _ reply: Reply, on connection: Int32, events: AsyncStream<Event>.Continuation
    ) {
        switch reply {
        case .answer(let status, let body, let headers):
            let head =
                ["HTTP/1.1 \(status) X", "Content-Length: \(body.utf8.count)", "Connection: close"]
                + headers
            deliver(
                .raw(head.joined(separator: "\r\n") + "\r\n\r\n" + body), on: connection,
                events: events)
        case .raw(let text):
            deliver(.bytes(Array(text.utf8)), on: connection, events: events)
        case .bytes(let bytes):
            send(connection, bytes, bytes.count, Int32(MSG_NOSIGNAL))
        case .endless(let start, let rest):
            deliver(.raw(start), on: connection, events: events)
            while send(connection, rest, rest.utf8.count, Int32(MSG_NOSIGNAL)) > 0 {}
        case .silence:
            events.yield(.silentRequestArrived)
            while receive(from: connection) != nil {}
            events.yield(.clientHungUp)
        }
    }
}

extension StubServer {
    static let tokens =
        #"{"access_token":"A","token_type":"Bearer","refresh_token":"R","expires_in":60}"#

    /// A server that works, but for the paths in `overrides`.
    convenience init(_ overrides: [String: Reply] = [:]) throws {
        try self.init { request, url in
            if let reply = overrides[request.path] { return reply }
            return switch request.path {
            case "/.well-known/openid-configuration":
                .answer(
                    200, #"{"token_endpoint":"\#(url)/token","userinfo_endpoint":"\#(url)/me"}"#)
            case "/.well-known/oauth-authorization-server":
                .answer(200, #"{"revocation_endpoint":"\#(url)/revoke"}"#)
            case "/token": .answer(200, Self.tokens, headers: ["Set-Cookie: id=1"])
            case "/me":
                .answer(200, #"{"sub":"1","name":"Ada"}"#, headers: ["Cache-Control: max-age=600"])
            case "/revoke": .answer(200)
            default: .answer(404)
            }
        }
    }
}
