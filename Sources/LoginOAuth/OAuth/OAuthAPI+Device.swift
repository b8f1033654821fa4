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
            let grant = try await requestCode(at: url)
            // Google spells the key with an l.
            guard let deviceCode = grant?["device_code"]?.text,
                let userCode = grant?["user_code"]?.text,
                let page = (grant?["verification_uri"] ?? grant?["verification_url"])?.text.flatMap(
                    ServerURL.init)
            else { throw LoginError.malformed }
            ask(Approval(url: page.url, code: userCode))
            let tokens = try await poll(
                Secret(deviceCode), every: grant?["interval"]?.seconds ?? 5,
                for: grant?["expires_in"]?.seconds ?? .max)
            return (tokens, nil)
        }
    }

    private func requestCode(at url: ServerURL) async throws -> JSON? {
        do {
            let request = try await clientRequest(withScope([:]), secrets: [], to: url, for: .code)
            return try await send(request, for: .code).json
        } catch let error as LoginError where error == .denied {
            // No person has been asked yet.
            throw LoginError.misconfigured(
                "The device URL denied the request; check the client id and secret")
        }
    }

    private func poll(_ code: Secret, every firstInterval: Int, for lifetime: Int) async throws
        -> Tokens
    {
        let form: Form = [
            "grant_type": "urn:ietf:params:oauth:grant-type:device_code",
            "device_code": code.reveal(),
        ]
        let request = try await tokenRequest(for: .code, form, secrets: [code])
        var interval = firstInterval
        var secondsLeft = lifetime
        while true {
            try await pollTimer.wait(seconds: min(interval, secondsLeft))
            secondsLeft -= interval
            guard secondsLeft >= 0 else { throw LoginError.codeExpired }
            do {
                let response = try await sendToTheEnd(request)
                // The code comes first, because servers give these two any status, even 429.
                switch response.errorCode {
                case "authorization_pending": continue
                case "slow_down":
                    interval = max(interval + 5, response.json?["interval"]?.seconds ?? 0)
                default: return try response.tokens(for: .code, secrets: request.secrets)
                }
            } catch LoginError.network, LoginError.timeout, LoginError.server, LoginError.throttled
            {
                // The person may still approve, so an outage only slows the polling.
                interval = max(interval, min(2 * interval, 60))
            }
        }
    }
}

extension JSON {
    /// A number of seconds above 0, rounded up.
    fileprivate var seconds: Int? {
        number.flatMap { $0 > 0 ? Int(min($0, 86400).rounded(.up)) : nil }
    }
}
