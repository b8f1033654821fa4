import Foundation
import Login
import LoginOAuth
import ReduxConsole

/// The console's ways to sign in besides the password.
extension LoginBackend {
    func builtInMethods(of api: any AuthAPI, redirectURL: URL?) -> [String: SignInMethod] {
        guard let oauth = api as? OAuthAPI else { return fake?.methods.mapValues(withHint) ?? [:] }
        let browser: SignInMethod = { [run, weak self] ask in
            await self?.listener?.freePort()
            try Task.checkCancellation()
            let listener = try RedirectListener(at: redirectURL)
            self?.listener = listener
            do {
                let result = try await oauth.browserMethod(redirectURL: listener.url) { url in
                    run.openInBrowser(url)
                    return try await listener.redirect(from: url)
                }(ask)
                listener.finish(
                    saying: Task.isCancelled
                        ? "The sign-in was cancelled."
                        : "You are signed in, and can close this page.")
                return result
            } catch {
                let cause =
                    error is CancellationError ? "It was cancelled" : LoginError(error).message
                listener.finish(saying: "The sign-in failed. \(cause).")
                throw error
            }
        }
        return ["browser": browser, "device": oauth.deviceMethod].mapValues(exitDelay.covering)
    }

    private func withHint(_ method: @escaping SignInMethod) -> SignInMethod {
        { [run] ask in
            let attempt = SignInAttempt(parameters: ask.parameters) {
                ask($0)
                run.say(
                    "\("On the fake, `fake approve EMAIL` or `fake deny` plays the person.", .dim)")
            }
            return try await method(attempt)
        }
    }

    var methodCommands: [Command] {
        let summaries = [
            "browser": "Sign in through a browser", "device": "Sign in by a code on another device",
        ]
        return Set(methods.keys).union(summaries.keys).sorted().map { name in
            Command(
                "login \(name)", Argument<[URLQueryItem]>.parameters.optional,
                summaries[name] ?? "Sign in by the app's own method"
            ) {
                [self] parameters in
                guard methods[name] != nil else {
                    throw ConsoleError("login \(name): it needs OAuth, not --api")
                }
                try run.dispatch(.methodTapped(name, parameters: parameters ?? []))
            }
        }
    }

    var approvalCommands: [Command] {
        guard let fake else { return [] }
        let number = Argument.number("n", from: 1).optional
        return [
            Command(
                "fake approve", Argument<String>.email.and(number),
                "Approve the latest open sign-in, or the Nth"
            ) {
                guard fake.approve(email: $0, number: $1) else {
                    throw ConsoleError(
                        "fake approve: it needs an account of the fake, and an open `login browser` or `login device`"
                    )
                }
            },
            Command("fake deny", number, "Deny the latest open sign-in, or the Nth") {
                guard fake.deny(number: $0) else {
                    throw ConsoleError("fake deny: no such sign-in is open")
                }
            },
        ]
    }
}

extension Run {
    /// Gives the included login a way to sign in, which `login NAME` starts and `explore` tries.
    public func addSignInMethod(_ name: String, _ method: @escaping SignInMethod) {
        guard let login = backend as? LoginBackend else {
            mistake = "`addSignInMethod` needs `includeLogin`"
            return
        }
        login.methods[name] = method
        login.addedMethods.insert(name)
    }
}
