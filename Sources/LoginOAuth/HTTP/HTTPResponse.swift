import Foundation
import Login

struct HTTPResponse: Sendable {
    static let bodyLimit = 1 << 20

    var status: Int
    var headers: [(name: String, value: String)]
    /// The decompressed body, or `nil` if it was over the size limit.
    var body: Data?

    var isSuccess: Bool { (200..<300).contains(status) }
    var isRedirect: Bool { (300..<400).contains(status) }

    mutating func append(body bytes: some Collection<UInt8>) {
        if let size = body?.count, size + bytes.count > Self.bodyLimit { body = nil }
        body?.append(contentsOf: bytes)
    }

    /// The body as text. Bytes that are not UTF-8 are replaced, so that one Latin-1 message spoils
    /// nothing else.
    var text: String? { body.map { String(decoding: $0, as: UTF8.self) } }

    /// The body as JSON. The content type is ignored, since servers mislabel their JSON.
    var json: JSON? { text.flatMap { try? JSON(parsing: $0) } }

    func values(ofHeader name: String) -> [String] {
        headers.filter { $0.name.lowercased() == name.lowercased() }.map(\.value)
    }

    /// The server's time, from the `Date` header. It is preferred because the local clock may be
    /// wrong.
    var date: Date? {
        values(ofHeader: "Date").first.flatMap(Date.init(http:))
    }

    /// The delay in the `Retry-After` header, which may hold seconds, a date or a Unix time.
    var retryAfter: Duration? {
        guard let text = values(ofHeader: "Retry-After").first else { return nil }
        let now = (date ?? .now).timeIntervalSince1970
        // Nobody means a pause of over 30 years.
        let number = UInt64(text).map { $0 < 1_000_000_000 ? Double($0) : Double($0) - now }
        let seconds = number ?? Date(http: text).map { $0.timeIntervalSince1970 - now }
        return seconds.map { min(Duration(serverSeconds: $0), LoginError.longestPause) }
    }

    /// A failure of the server as a whole, whatever was asked.
    var outage: LoginError? {
        switch status {
        case 408: .timeout
        case 429: .throttled(retryAfter: retryAfter)
        case 500...: .server
        default: nil
        }
    }

    /// Returns ``outage``, except that a refresh honours the `Retry-After` of a 503, because the
    /// flow retries a refresh by itself.
    func outage(of request: RequestKind) -> LoginError? {
        guard request == .refresh, status == 503, let retryAfter else { return outage }
        return .throttled(retryAfter: retryAfter)
    }
}
