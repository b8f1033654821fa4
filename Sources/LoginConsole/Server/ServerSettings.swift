import Files
import Foundation
import Login
import LoginOAuth
import ReduxConsole

/// The command-line options for talking to a real server.
@MainActor
final class ServerSettings {
    /// The latest exchange with the server in the current run.
    private(set) var lastExchange: Exchange?
    /// The URL is `nil` if any port will do.
    private(set) var redirectURL: URL?
    private var traces = false
    private var url: ServerURL?
    private var descriptionPath: String?
    /// The description is read only once, since it may come from a pipe.
    private var description: APIDescription?
    private var caPath: String?
    private var headers: [HTTPHeader] = []

    private var tokenURL: ServerURL?
    private var authorizationURL: ServerURL?
    private var userinfoURL: ServerURL?
    private var revocationURL: ServerURL?
    private var deviceURL: ServerURL?
    private var clientID: String?
    private var clientSecretPath: String?
    private var scope: String?
    private var parameters: [URLQueryItem] = []
    private var revokesTokens = true

    var options: [Option] {
        let url = Argument(
            "url", mustBe: "https://…, or http://… to loopback, with no password in it",
            parse: ServerURL.init)
        let redirect = Argument<URL>(
            "url", mustBe: "http://127.0.0.1:PORT/PATH, or the same on localhost"
        ) {
            $0.wholeMatch(of: /http:\/\/(127\.0\.0\.1|localhost):[0-9]+(\/[^?#]*)?/) == nil
                ? nil : ServerURL($0)?.url
        }
        return [
            Option("--server", url, "Use this server instead of the fake; by default, with OAuth 2")
            { self.url = $0 },
            Option("--api", .file, "The description of its JSON API") { self.descriptionPath = $0 },
            Option("--cacert", .file, "Trust the authorities in this PEM file") {
                self.caPath = $0
            },
            Option("--header", .text("name:value"), "Send this header too; may be repeated") {
                guard let (name, value) = $0.split(atFirst: ":") else {
                    throw ConsoleError("it needs the form 'Name: value'")
                }
                try self.headers.append(HTTPHeader(name: name, value: Secret(value)))
            },
            Option(
                "--header-env", .text("name=variable"),
                "The same, with a value from the environment"
            ) {
                guard let (name, variable) = $0.split(atFirst: "=") else {
                    throw ConsoleError("it needs the form Name=VARIABLE")
                }
                guard let value = ProcessInfo.processInfo.environment[variable], !value.isEmpty
                else {
                    // The message omits the variable's name, which may be the secret itself.
                    throw ConsoleError("the variable after the = is not set, or is empty")
                }
                try self.headers.append(HTTPHeader(name: name, value: Secret(value)))
            },
            Option("--trace", "Write each exchange with the server to stderr") {
                self.traces = true
            },
            Option("--token-url", url, "Override the token endpoint") { self.tokenURL = $0 },
            Option("--authorize-url", url, "Override the authorization endpoint") {
                self.authorizationURL = $0
            },
            Option("--userinfo-url", url, "Override the userinfo endpoint") {
                self.userinfoURL = $0
            },
            Option("--revoke-url", url, "Override the revocation endpoint") {
                self.revocationURL = $0
            },
            Option("--device-url", url, "Override the device authorization endpoint") {
                self.deviceURL = $0
            },
            Option("--redirect-url", redirect, "Where `login browser` listens (default: any port)")
            { self.redirectURL = $0 },
            Option("--client-id", .text("id"), "The OAuth client (default: loginflow)") {
                self.clientID = $0
            },
            Option("--client-secret-file", .file, "Read the client's secret from a file") {
                self.clientSecretPath = $0
            },
            Option("--scope", .text("scope"), "What to ask for (default: openid profile email)") {
                self.scope = $0
            },
            Option("--param", .text("name=value"), "Send this with each sign-in; may be repeated") {
                guard let (name, value) = $0.split(atFirst: "="), !name.isEmpty else {
                    throw ConsoleError("it needs the form NAME=VALUE")
                }
                self.parameters.append(URLQueryItem(name: name, value: value))
            },
            Option("--no-revoke", "Do not revoke the tokens at a logout") {
                self.revokesTokens = false
            },
        ]
    }

    func validate() throws(ConsoleError) {
        let hasOAuthOption =
            [tokenURL, authorizationURL, userinfoURL, revocationURL, deviceURL].contains {
                $0 != nil
            }
            || redirectURL != nil || !parameters.isEmpty || !revokesTokens
            || (clientID ?? clientSecretPath ?? scope) != nil
        if hasOAuthOption, url == nil {
            throw ConsoleError("the endpoint, client and scope options need --server")
        }
        if hasOAuthOption, descriptionPath != nil {
            throw ConsoleError(
                "the endpoint, client and scope options are for OAuth, not for --api")
        }
        if url == nil, (descriptionPath ?? caPath) != nil || !headers.isEmpty || traces {
            throw ConsoleError("--api, --cacert, --header, --header-env and --trace need --server")
        }
    }

    /// Returns the server's API and its name in a session file, or `nil` if the fake server is to
    /// be used.
    func connect(for run: LoginRun) throws -> (
        api: any ServerAPI, name: String
    )? {
        guard let url else { return nil }
        let address = url.url.absoluteString.withoutFinalSlash
        // An unreadable CA file is reported now, and not as a network error at the first request.
        if let caPath { _ = try File(reading: caPath) }
        lastExchange = nil
        let options = try HTTPOptions(caFile: caPath.map { try Path($0).text }, headers: headers) {
            [self] exchange in
            lastExchange = exchange
            if traces { run.log("\(exchange, .dim)") }
            exchange.warning.map(run.warn)
        }
        if let descriptionPath {
            let description = try description ?? Self.description(at: descriptionPath)
            self.description = description
            return try (
                JSONAPI(server: url, description: description, options: options),
                "\(address) api=\(description.digest)"
            )
        }
        var server = OAuthConfiguration(issuer: url, clientID: clientID ?? "loginflow")
        server.tokenURL = tokenURL
        server.authorizationURL = authorizationURL
        server.userinfoURL = userinfoURL
        server.revocationURL = revocationURL
        server.deviceURL = deviceURL
        server.scope = scope ?? server.scope
        server.parameters = parameters
        server.revokesTokens = revokesTokens
        // A parameter that cannot be sent is reported now, and not at the first sign-in.
        do { _ = try server.signInParameters() } catch {
            throw ConsoleError("--param: \(error.message)")
        }
        server.clientSecret = try clientSecretPath.map {
            try Secret(firstLineOf: File(reading: $0))
        }
        // The name includes every URL that tokens go to, so that a saved session is never sent to
        // another.
        let overrides = [("token", tokenURL), ("userinfo", userinfoURL), ("revoke", revocationURL)]
            .compactMap { name, url in url.map { " \(name)=\($0.url.absoluteString)" } }
        return (
            OAuthAPI(server, options: options),
            "\(address) client=\(server.clientID)" + overrides.joined()
        )
    }

    private static func description(at path: String) throws -> APIDescription {
        let bytes = try File(reading: path).readToEnd()
        do {
            return try APIDescription(bytes)
        } catch {
            throw FileError(.read, "the API's description in \(path)", reason: "\(error)")
        }
    }
}

extension APIDescription {
    /// The SHA-256 of the content, in hexadecimal. Session files hold it, so it is a stored format.
    var digest: String {
        HashFunction.sha256.hash(Array(canonicalText.utf8)).map { String(format: "%02x", $0) }
            .joined()
    }
}
