import Foundation
import Login

/// The device authorization grant (RFC 8628).
extension OAuthAPI {
    /// Signs in by a code that the user types on another device. Give it to `loginFeature`.
    public var deviceMethod: SignInMethod {
        { ask in
            guard let url = try await endpoint(configuration.deviceURL, or: .device) else {
                throw LoginError.misconfigured(
                    "Discovery found no device endpoint; give the device URL")
            }
            let parameters = try configuration.signInParameters(with: ask.parameters)
            let verifier = Self.randomText()
            _ = try await tokenEndpoint()
            let grant = try await requestCode(at: url, verifier: verifier, parameters: parameters)
            // Google spells the key with an l.
            guard let deviceCode = grant["device_code"]?.text,
                let userCode = grant["user_code"]?.text,
                let page = grant["verification_uri"]?.page ?? grant["verification_url"]?.page
            else { throw LoginError.malformed }
            ask(
                Approval(
                    url: page, code: userCode, completeURL: grant["verification_uri_complete"]?.page
                ))

            let form: Form = [
                "grant_type": "urn:ietf:params:oauth:grant-type:device_code",
                "device_code": deviceCode, "code_verifier": verifier,
            ]
            let request = try await tokenRequest(
                for: .code, form, resources: parameters.resources,
                secrets: [Secret(deviceCode), Secret(verifier)])
            let tokens = try await poll(
                request, every: grant["interval"]?.seconds ?? 5,
                for: grant["expires_in"]?.seconds ?? .max)
            return (tokens, nil)
        }
    }

    private func requestCode(at url: ServerURL, verifier: String, parameters: [URLQueryItem])
        async throws -> JSON
    {
        // Keycloak may demand PKCE here too, and Dex reads the client only from the form.
        let form: Form = [
            "client_id": configuration.clientID, "code_challenge": Self.challenge(for: verifier),
            "code_challenge_method": "S256",
        ]
        let request = try await clientRequest(
            form.adding(parameters), secrets: [], to: url, for: .code)
        let response = try await client.send(request)
        // No person has been asked yet, and there is no code that could have expired.
        try response.throwAsMistake([.denied, .codeExpired], secrets: request.secrets)
        if let error = response.failure(of: .code, secrets: request.secrets) { throw error }
        return response.json ?? .null
    }

    private func poll(_ request: TokenRequest, every firstInterval: Int, for lifetime: Int)
        async throws -> Tokens
    {
        var interval = firstInterval
        var pause = interval
        var secondsLeft = lifetime
        while true {
            try await pollTimer.wait(seconds: min(pause, secondsLeft))
            secondsLeft -= pause
            guard secondsLeft >= 0 else { throw LoginError.codeExpired }
            var retryAfter: Duration?
            do {
                let response = try await sendToTheEnd(request)
                retryAfter = response.retryAfter
                // The code comes first, because servers give these two any status, even 429.
                switch response.errorCode {
                case "authorization_pending":
                    break
                case "slow_down":
                    interval = max(interval + 5, response.json?["interval"]?.seconds ?? 0)
                    // The device's clock may run fast, and then each poll would be early again.
                    interval += interval / 5
                case "invalid_grant" where lifetime - secondsLeft == firstInterval:
                    // A code that is refused at the first poll has not had time to expire.
                    try response.throwAsMistake([.codeExpired], secrets: request.http.secrets)
                    fallthrough
                default:
                    return try await signInTokens(in: response, to: request)
                }
            } catch LoginError.network, LoginError.timeout, LoginError.server, LoginError.throttled
            {
                // The person may still approve, so an outage only slows the polling.
                interval = max(interval, min(2 * interval, 60))
            }
            pause = max(interval, Int(((retryAfter ?? .zero) / .seconds(1)).rounded(.up)))
        }
    }
}

extension JSON {
    /// A web page that a person may be sent to.
    fileprivate var page: URL? { text.flatMap(ServerURL.init)?.url }

    /// A number of seconds above 0, rounded up.
    fileprivate var seconds: Int? {
        number.flatMap { $0 > 0 ? Int(min($0, 86400).rounded(.up)) : nil }
    }
}
