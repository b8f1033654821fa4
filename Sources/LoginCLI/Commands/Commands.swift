import Console
import Login

extension LoginApp {
    package static var commands: [Command<Instruction<LoginApp>>] {
        [
            Command("email", email, "Type the e-mail") { .dispatch(.emailChanged($0)) },
            secret(
                "password", "Type the password; alone, ask for it without echo",
                LoginAction.passwordChanged),
            Command("password-from", .file, "Take the password from a file's first line") { path in
                .perform { try $0.dispatch(.passwordChanged($0.host.secret(inFile: path))) }
            },
            Command("login", "Sign in", means: .dispatch(.loginTapped)),
            secret("code", "Send the second factor", LoginAction.codeSubmitted),
            Command("cancel", "Give up signing in", means: .dispatch(.cancelTapped)),
            Command("logout", "Sign out", means: .dispatch(.logoutTapped)),
            Command("reset", "Empty the form", means: .dispatch(.resetTapped)),
            Command("profile", "Load the profile again", means: .dispatch(.profile(.requested))),
            Command("refresh", "Renew the tokens now", means: .dispatch(.refreshTapped)),
            Command("fake", "Steer the fake server", among: fakeCommands).noting(fakeAccountNotes),
        ]
    }

    /// What is no address may be a password that was typed in the wrong place.
    static var email: Argument<String> {
        Argument.text("TEXT", suggesting: FakeAccount.builtIn.map(\.email))
            .remembered { EmailAddress.isValid(EmailAddress.clean($0)) }
    }

    /// A command that takes a secret, and at the prompt asks for it if it is left out.
    private static func secret(
        _ word: String,
        _ summary: String,
        _ action: @escaping (Secret) -> LoginAction
    ) -> Command<Instruction<LoginApp>> {
        Command(word, Argument.secret("TEXT").optional, summary) { secret in
            guard let secret else { return .ask(label: word, action) }
            guard CommentHint.applies(to: secret) else { return .dispatch(action(secret)) }
            return .perform { interpreter in
                interpreter.app.commentHint.suspect = secret
                interpreter.dispatch(action(secret))
            }
        }
    }
}
