import Foundation
import Login

/// The authorization code grant with PKCE (RFC 7636, 8252 and 9207).
extension OAuthAPI {
    /// Signs in through a browser.
    ///
    /// - Parameters:
    ///   - redirectURL: Where the server sends the browser back to. The client must be registered with it.
    ///   - open: Opens a URL, and returns the one that the browser came back to. It throws
    ///     `CancellationError` if the user closes the browser.
    /// - Returns: A method for `loginFeature`.
    public func browserMethod(
        redirectURL: String, open: @escaping @MainActor (URL) async throws -> URL
    ) -> SignInMethod {
        { ask in
            let parameters = try configuration.signInParameters(with: ask.parameters)
            guard
                let endpoint = try await endpoint(
                    configuration.authorizationURL, or: .authorization)
            else {
                throw LoginError.misconfigured(
                    "Discovery found no authorization endpoint; check the server URL, or give the authorization URL"
                )
            }
            // Nobody is sent to sign in if the code could not be used.
            _ = try await tokenEndpoint()
            let document = try await authorizationDocument()
            let verifier = Self.randomText()
            let state = Self.randomText()
            let isOpenID = configuration.scope.split(separator: " ").contains("openid")
            let nonce = isOpenID ? Self.randomText() : nil
            let query: Form = [
                "response_type": "code", "client_id": configuration.clientID,
                "redirect_uri": redirectURL, "state": state,
                "code_challenge": Self.challenge(for: verifier), "code_challenge_method": "S256",
            ]
            let url = try endpoint.url(adding: query.adding("nonce", nonce).adding(parameters))
            ask(Approval(url: url))

            let code = try await code(in: open(url), state: state, discovery: document)
            let form: Form = [
                "grant_type": "authorization_code", "code": code, "code_verifier": verifier,
                "redirect_uri": redirectURL,
            ]
            var request = try await tokenRequest(
                for: .code, form, resources: parameters.resources,
                secrets: [Secret(code), Secret(verifier)])
            request.check.nonce = nonce
            let response = try await sendToTheEnd(request)
            // The person has said yes just now, so neither they nor the code's age can be the cause.
            try response.throwAsMistake([.denied, .codeExpired], secrets: request.http.secrets)
            return try await (signInTokens(in: response, to: request), nil)
        }
    }

    /// The document that says how the browser will come back. With both URLs given, none is fetched.
    private func authorizationDocument() async throws -> JSON? {
        switch (configuration.authorizationURL, configuration.tokenURL) {
        case (nil, _): try await discovery.document(naming: .authorization)
        case (_, nil): try await discovery.document(naming: .token)
        default: nil
        }
    }

    /// Not even an error is believed before the state and the issuer are (RFC 9207, section 2.4).
    private func code(in redirect: URL, state: String, discovery: JSON?) throws(LoginError)
        -> String
    {
        guard redirect.values(ofParameter: "state") == [state] else {
            throw .misconfigured("The browser came back from another sign-in; its state differs")
        }
        let issuer = Issuer(name: discovery?["issuer"]?.text ?? configuration.issuer.withoutQuery)
        let named = redirect.values(ofParameter: "iss")
        let isAnnounced =
            discovery?["authorization_response_iss_parameter_supported"] == .bool(true)
        guard named.count == 1 ? issuer.covers(named[0]) : named.isEmpty && !isAnnounced else {
            throw .misconfigured("The browser came back from another issuer than the server's")
        }
        if let error = redirect.values(ofParameter: "error").first {
            let name = error.isHarmlessName(secrets: []) ? error : "an error"
            let failure =
                HTTPResponse(status: 400, headers: []).failure(error, of: .code)
                ?? .misconfigured(
                    "The browser came back with \(name); look that up in the server's documentation"
                )
            let codes = redirect.values(ofParameter: "code").map { Secret($0) }
            throw failure.quoting(
                redirect.values(ofParameter: "error_description").first, secrets: codes)
        }
        let codes = redirect.values(ofParameter: "code")
        guard codes.count == 1, !codes[0].isEmpty else { throw .malformed }
        return codes[0]
    }

    static func challenge(for verifier: String) -> String {
        HashFunction.sha256.hash(Array(verifier.utf8)).base64URL
    }

    /// The system's generator is a cryptographic one.
    static func randomText() -> String {
        (0..<32).map { _ in UInt8.random(in: 0 ... .max) }.base64URL
    }
}

extension [UInt8] {
    fileprivate var base64URL: String {
        Data(self).base64EncodedString().replacing("+", with: "-").replacing("/", with: "_")
            .replacing("=", with: "")
    }
}
