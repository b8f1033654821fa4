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
            guard let endpoint = try await discovery.url(of: .authorization),
                let document = try await discovery.document(naming: .authorization)
            else {
                throw LoginError.misconfigured(
                    "Discovery found no authorization endpoint; check the server URL")
            }
            let verifier = Self.randomText()
            let state = Self.randomText()
            let query = withScope([
                "response_type": "code", "client_id": configuration.clientID,
                "redirect_uri": redirectURL, "state": state,
                "code_challenge": Self.challenge(for: verifier),
                "code_challenge_method": "S256",
            ])
            let ownQuery = endpoint.url.query(percentEncoded: true).map { $0 + "&" } ?? ""
            guard let url = URL(string: endpoint.withoutQuery + "?" + ownQuery + query.text) else {
                throw LoginError.malformed
            }
            ask(Approval(url: url))
            let code = try await Self.code(in: open(url), state: state, discovery: document)
            let form: Form = [
                "grant_type": "authorization_code", "code": code, "code_verifier": verifier,
                "redirect_uri": redirectURL,
            ]
            return try await (
                tokens(for: .code, form, secrets: [Secret(code), Secret(verifier)]), nil
            )
        }
    }

    /// Not even an error is believed before the state and the issuer are (RFC 9207, section 2.4).
    private static func code(in redirect: URL, state: String, discovery: JSON) throws(LoginError)
        -> String
    {
        guard redirect.values(ofParameter: "state") == [state] else {
            throw .misconfigured("The browser came back from another sign-in; its state differs")
        }
        let issuers = redirect.values(ofParameter: "iss")
        let isAnnounced = discovery["authorization_response_iss_parameter_supported"] == .bool(true)
        guard issuers == [discovery["issuer"]?.text] || issuers.isEmpty && !isAnnounced else {
            throw .misconfigured("The browser came back from another issuer than discovery names")
        }
        if let error = redirect.values(ofParameter: "error").first {
            let name = error.isHarmlessName(secrets: []) ? error : "an error"
            throw HTTPResponse(status: 400, headers: []).failure(error, of: .code)
                ?? .misconfigured(
                    "The browser came back with \(name); look that up in the server's documentation"
                )
        }
        let codes = redirect.values(ofParameter: "code")
        guard codes.count == 1, !codes[0].isEmpty else { throw .malformed }
        return codes[0]
    }

    static func challenge(for verifier: String) -> String {
        HashFunction.sha256.hash(Array(verifier.utf8)).base64URL
    }

    /// The system's generator is a cryptographic one.
    private static func randomText() -> String {
        (0..<32).map { _ in UInt8.random(in: 0 ... .max) }.base64URL
    }
}

extension [UInt8] {
    fileprivate var base64URL: String {
        Data(self).base64EncodedString().replacing("+", with: "-").replacing("/", with: "_")
            .replacing("=", with: "")
    }
}
