import Foundation

/// What one `Set-Cookie` header says (RFC 6265, section 5.2).
struct Cookie {
    let name: String
    let value: String
    /// Whether it has expired already, which is how a server deletes a cookie.
    let isDeletion: Bool
    private let domain: String?
    private let path: String

    /// `now` is the server's time, and `url` is where the request went.
    init?(_ header: String, now: Date, url: ServerURL) {
        let parts = header.split(separator: ";", omittingEmptySubsequences: false)
        guard let pair = parts.first?.split(atFirst: "=") else { return nil }
        let attributes = parts.dropFirst().compactMap { $0.split(atFirst: "=") }
        func values(of name: String) -> [String] {
            attributes.filter { $0.name.lowercased() == name }.map(\.value)
        }
        name = pair.name
        value = pair.value
        let maxAge = values(of: "max-age").filter { $0.contains(/^-?[0-9]+$/) }.last
        let expiry = values(of: "expires").compactMap(Date.init(http:)).last
        let secondsLeft = maxAge.flatMap(Double.init) ?? expiry?.timeIntervalSince(now)
        isDeletion = secondsLeft.map { $0 <= 0 } ?? false
        domain = values(of: "domain").last.map { $0.trimmingPrefix(".").lowercased() }
        // The default is the request's path up to its last slash (section 5.1.4).
        let folder = url.url.path().components(separatedBy: "/").dropLast().joined(separator: "/")
        let ownPath = values(of: "path").last.flatMap { $0.hasPrefix("/") ? $0 : nil }
        path = ownPath ?? (folder.isEmpty ? "/" : folder)
    }

    /// Returns the last cookie of this name that the response leaves set or, if it leaves none, the
    /// last deletion. A cookie is replaced only by one with the same domain and path.
    static func named(_ name: String, in response: HTTPResponse, from url: ServerURL) -> Cookie? {
        let now = response.date ?? .now
        let cookies = response.values(ofHeader: "Set-Cookie")
            .compactMap { Cookie($0, now: now, url: url) }.filter { $0.name == name }
        var scopes: Set<[String?]> = []
        let latest = cookies.reversed().filter { scopes.insert([$0.domain, $0.path]).inserted }
        return latest.first { !$0.isDeletion } ?? latest.first
    }
}
