import Login

/// Servers disagree on statuses and content types, so a response is classified by its error code
/// first, and by which request was sent.
extension HTTPResponse {
    /// Returns the error that the response means, or `nil` for a success. The error's text repeats
    /// none of `secrets`.
    func failure(of request: RequestKind, secrets: [Secret]) -> LoginError? {
        classify(for: request, secrets: secrets)?.quoting(errorDescription, secrets: secrets)
    }

    /// Throws `misconfigured` if the response to a sign-in means one of `errors`, at a step where only
    /// a mistake in the set-up can cause them.
    func throwAsMistake(_ errors: [LoginError], secrets: [Secret]) throws(LoginError) {
        guard let error = classify(for: .code, secrets: secrets), errors.contains(error) else {
            return
        }
        throw LoginError.misconfigured(advice(for: .code, code: errorCode, secrets: secrets))
            .quoting(errorDescription, secrets: secrets)
    }

    private var errorDescription: String? { json?["error_description"]?.text }

    private func classify(for request: RequestKind, secrets: [Secret]) -> LoginError? {
        // The body of a successful revocation means nothing (RFC 7009, section 2.2).
        if request == .logout, isSuccess { return nil }
        let outage = outage(of: request)
        if case .throttled = outage { return outage }
        let code = errorCode
        if let code, let error = failure(code, of: request) { return error }
        // Servers have many codes for a dead refresh token, but may also mean something that passes.
        if request == .refresh, isOAuthError, RequestContext.current?.hasTokenRunOut == true {
            return .sessionExpired
        }
        // GitHub refuses a device with the status 200.
        if isSuccess, request != .code || code?.isEmpty != false { return nil }
        if let outage { return outage }

        // Only a refusal with no body is blamed on the user's credentials. One with a body may come
        // from a firewall.
        let isBare = code == nil && text?.allSatisfy(\.isWhitespace) == true
        switch (status, request) {
        case (401, .profile):
            return .sessionExpired
        case (401, .login) where isBare, (403, .login) where isBare:
            return .invalidCredentials
        case (400, .refresh) where isBare, (401, .refresh) where isBare,
            (403, .refresh) where isBare:
            return .sessionExpired
        default:
            return .misconfigured(advice(for: request, code: code, secrets: secrets))
        }
    }

    /// Whether the answer has the form of RFC 6749, section 5.2, which a firewall's seldom has.
    private var isOAuthError: Bool {
        [200, 400, 401, 403].contains(status)
            && json?["error"]?.text?.wholeMatch(of: /[a-z]+(_[a-z]+)+/) != nil
    }

    /// Whether the body is a JWT, as signed or encrypted userinfo is (OpenID Connect Core, section
    /// 5.3.2).
    var isJWT: Bool {
        values(ofHeader: "Content-Type").contains { $0.lowercased().hasPrefix("application/jwt") }
            || text.flatMap(JWT.init) != nil
    }

    /// The error code from the body, in the standard's spelling or Okta's, or else from
    /// `WWW-Authenticate` (RFC 6750, section 3).
    var errorCode: String? {
        let json = json
        if let code = json?["error"]?.text ?? json?["errorCode"]?.text { return code }
        guard !isSuccess else { return nil }
        // Each parameter is matched whole, so that nothing inside a quoted one is taken for another.
        let parameter = /([\w\-]{1,40}) ?= ?(?:"((?:[^"\\]|\\.)*+)"|([\w\-]++))/
        let challenges = values(ofHeader: "WWW-Authenticate").joined(separator: ",").prefix(2000)
        let error = challenges.matches(of: parameter).first { $0.1.lowercased() == "error" }
        return (error?.2 ?? error?.3).map(String.init)
    }

    func failure(_ code: String, of request: RequestKind) -> LoginError? {
        let grant =
            request == .login ? "password" : request == .code ? "sign-in's" : "refresh_token"
        return switch code {
        case "access_denied" where request == .code, "authorization_declined":
            .denied
        case "invalid_grant" where request == .code, "expired_token" where request == .code,
            "token_expired" where request == .code:
            .codeExpired
        case "invalid_grant":
            request == .login ? .invalidCredentials : .sessionExpired
        case "invalid_token" where request != .login && request != .code:
            .sessionExpired
        case "invalid_client":
            .misconfigured(
                "The server refused the client; check the client id and the client secret")
        case "invalid_scope", "insufficient_scope":
            .misconfigured(
                "The server refused the scope; check which scopes the client may ask for")
        case "unauthorized_client" where status == 401:
            .misconfigured(
                "The server refused the client; check the client secret, and that it allows the \(grant) grant"
            )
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

    private func advice(for request: RequestKind, code: String?, secrets: [Secret]) -> String {
        let endpoint =
            [.profile: "userinfo", .logout: "revocation", .code: "sign-in's"][request] ?? "token"
        if isRedirect { return "The \(endpoint) URL redirects; check it, and its final slash" }
        let answer = "The \(endpoint) URL answered \(status)"
        let isPage = text?.first { !$0.isWhitespace } == "<"
        return switch code {
        case "mfa_required":
            "\(answer) mfa_required: the account needs a second factor, which the password grant cannot send"
        case "password_leaked":
            "\(answer) password_leaked: the password is known from a breach, and must be changed"
        case "access_denied" where request == .login:
            "\(answer) access_denied; check the password, the client id and secret, and the rules on who may sign in"
        case "access_denied":
            "\(answer) access_denied; check the client id and secret, and the rules on who may sign in"
        case "invalid_grant":
            "\(answer) invalid_grant; check the client, its redirect URL, and that it allows this grant"
        case let code? where code.isOktaCode || code.isHarmlessName(secrets: secrets):
            "\(answer) \(code); look that code up in the server's documentation"
        case nil where isPage:
            "\(answer) with a web page; check the URL, and any firewall or proxy before the server"
        default:
            "\(answer); check the URL, the client and the scope"
        }
    }
}

extension String {
    fileprivate var isOktaCode: Bool { wholeMatch(of: /E[0-9]{7}/) != nil }
}
