import Foundation

/// A URL that a secret may be sent to: HTTPS, or plain HTTP to this machine.
public struct ServerURL: Hashable, Sendable {
    /// The URL.
    public let url: URL

    /// Returns `nil` for any other URL, and for one with a user name or a password in it.
    public init?(_ text: String) {
        guard let url = URL(string: text, encodingInvalidCharacters: false),
            url.user() == nil, url.password() == nil,
            (1...65535).contains(url.port ?? 443),
            let host = url.host(percentEncoded: true)?.lowercased(), !host.isEmpty
        else { return nil }
        let scheme = url.scheme?.lowercased()
        guard scheme == "https" || (scheme == "http" && Self.isLoopback(host)) else { return nil }
        self.url = url
    }

    var isEncrypted: Bool { url.scheme?.lowercased() == "https" }

    /// The scheme, host and port, in one spelling.
    var origin: String {
        let scheme = isEncrypted ? "https" : "http"
        let defaultPort = isEncrypted ? 443 : 80
        return "\(scheme)://\(url.host()?.lowercased() ?? ""):\(url.port ?? defaultPort)"
    }

    var withoutQuery: String { String(url.absoluteString.prefix { $0 != "?" && $0 != "#" }) }

    private static func isLoopback(_ host: String) -> Bool {
        let parts = host.split(separator: ".", omittingEmptySubsequences: false)
        // Only plain decimal is accepted, since resolvers read `0127` as octal and `127.example` as
        // a name.
        let isAddress = parts.count == 4 && parts.allSatisfy { UInt8($0)?.description[...] == $0 }
        return (isAddress && parts[0] == "127") || ["localhost", "::1", "[::1]"].contains(host)
    }
}
