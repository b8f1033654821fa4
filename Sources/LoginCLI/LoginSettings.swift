import Foundation
import Login
import LoginOAuth
import ReduxConsole

/// The options that only `loginflow` has.
@MainActor
final class LoginSettings {
    private(set) var sessionPath: String?
    private var issuer: ServerURL?
    private var tokenURL: ServerURL?
    private var userinfoURL: ServerURL?
    private var revocationURL: ServerURL?
    private var clientID: String?
    private var clientSecretPath: String?
    private var scope: String?

    var options: [Option] {
        let url = Argument(
            "url", mustBe: "https://…, or http://… to loopback, with no password in it",
            parse: ServerURL.init)
        return [
            Option("--session", .file, "Stay signed in between runs") { self.sessionPath = $0 },
            Option("--server", url, "Use this OAuth 2 issuer instead of the fake") {
                self.issuer = $0
            },
            Option("--token-url", url, "Override the token endpoint") { self.tokenURL = $0 },
            Option("--userinfo-url", url, "Override the userinfo endpoint") {
                self.userinfoURL = $0
            },
            Option("--revoke-url", url, "Override the revocation endpoint") {
                self.revocationURL = $0
            },
            Option("--client-id", .text("id"), "The OAuth client (default: loginflow)") {
                self.clientID = $0
            },
            Option("--client-secret-file", .file, "Read the client's secret from a file") {
                self.clientSecretPath = $0
            },
            Option("--scope", .text("scope"), "What to ask for (default: openid profile email)") {
                self.scope = $0
            },
        ]
    }

    func validate(scriptCount: Int) throws(Failure) {
        guard sessionPath == nil || scriptCount <= 1 else {
            throw Failure("--session takes at most one script")
        }
        let hasServerOption =
            (tokenURL ?? userinfoURL ?? revocationURL) != nil
            || (clientID ?? clientSecretPath ?? scope) != nil
        guard issuer != nil || !hasServerOption else {
            throw Failure("the endpoint, client and scope options need --server")
        }
    }

    /// The server to talk to; `nil` for the fake.
    func server(for run: LoginRun) throws -> OAuthConfiguration? {
        guard let issuer else { return nil }
        var server = OAuthConfiguration(issuer: issuer, clientID: clientID ?? "loginflow")
        (server.tokenURL, server.userinfoURL, server.revocationURL) = (
            tokenURL, userinfoURL, revocationURL
        )
        server.scope = scope ?? server.scope
        server.clientSecret = try clientSecretPath.map(run.secret(inFile:))
        Self.bypassProxyForPlainHTTP()
        return server
    }

    /// Plain HTTP is allowed only because it stays on this machine, which a proxy would undo.
    private static func bypassProxyForPlainHTTP() {
        let environment = ProcessInfo.processInfo.environment
        unsetenv("http_proxy")
        for name in ["all_proxy", "ALL_PROXY"] {
            guard let proxy = environment[name] else { continue }
            if environment["HTTPS_PROXY"] == nil { setenv("https_proxy", proxy, 0) }
            unsetenv(name)
        }
    }
}

extension OAuthConfiguration {
    /// Names every place that tokens go to. Session files hold it, so it is a stored format.
    var backendName: String {
        var issuer = issuer.url.absoluteString
        if issuer.hasSuffix("/") { issuer.removeLast() }
        let overrides = [("token", tokenURL), ("userinfo", userinfoURL), ("revoke", revocationURL)]
        return "\(issuer) client=\(clientID)"
            + overrides.compactMap { name, url in url.map { " \(name)=\($0.url.absoluteString)" } }
            .joined()
    }
}
