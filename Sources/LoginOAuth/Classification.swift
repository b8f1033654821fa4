import Foundation
import Login

/// Servers disagree on statuses and content types, so a response is classified by its body's
/// `error` first, and by which request was sent.
extension HTTPResponse {
    func failure(of request: RequestKind) -> LoginError? {
        if status == 429 { return outage }
        if let code = decoded(as: ErrorResponse.self)?.error, let error = failure(code, of: request)
        {
            return error
        }
        if isSuccess { return nil }
        if let outage { return outage }
        let endpoint =
            request == .profile ? "userinfo" : request == .logout ? "revocation" : "token"
        switch (status, request) {
        case (401, .login), (403, .login):
            return .invalidCredentials
        case (400, .refresh), (401, .refresh), (403, .refresh), (401, .profile):
            return .sessionExpired
        case _ where isRedirect:
            return .misconfigured(
                "The \(endpoint) URL redirects; check it, and its final slash"
            )
        default:
            return .misconfigured(
                "The \(endpoint) URL answered \(status); check the URL, the client and the scope")
        }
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

    private func failure(_ code: String, of request: RequestKind) -> LoginError? {
        let grant = request == .login ? "password" : "refresh_token"
        return switch code {
        case "invalid_grant", "invalid_token":
            request == .login ? .invalidCredentials : .sessionExpired
        case "invalid_client":
            .misconfigured(
                "The server refused the client; check the client id and the client secret")
        case "invalid_scope", "insufficient_scope":
            .misconfigured(
                "The server refused the scope; check which scopes the client may ask for")
        case "unauthorized_client", "unsupported_grant_type":
            .misconfigured(
                "The server refused the grant type; check that it allows the \(grant) grant"
            )
        case "too_many_attempts", "slow_down":
            .throttled(retryAfter: retryAfter)
        case "server_error", "temporarily_unavailable":
            .server
        default:
            nil
        }
    }

    /// Seconds, or an HTTP date. A date is read against the server's own, in case our clock is off.
    private var retryAfter: Duration? {
        guard let text = head.value(forHTTPHeaderField: "Retry-After") else { return nil }
        if let seconds = UInt64(text) { return Duration(serverSeconds: Double(seconds)) }
        let formatter = DateFormatter()
        formatter.locale = Locale(identifier: "en_US_POSIX")
        formatter.dateFormat = "EEE, dd MMM yyyy HH:mm:ss zzz"
        let now = head.value(forHTTPHeaderField: "Date").flatMap(formatter.date) ?? Date()
        return formatter.date(from: text).map { Duration(serverSeconds: $0.timeIntervalSince(now)) }
    }
}
