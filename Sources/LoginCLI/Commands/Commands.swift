import Console
import Files
import Login

extension LoginApp {
    package static var commands: [Command<Instruction<LoginApp>>] {
        [
            Command(
                "email", .text("TEXT", suggesting: FakeAccount.builtIn.map(\.email)),
                "Type the e-mail"
            ) {
                .dispatch(.emailChanged($0))
            },
            .secret(
                "password", "Type the password; alone, ask for it without echo",
                action: LoginAction.passwordChanged),
            Command("password-from", .file, "Take the password from a file's first line") { path in
                .perform {
                    try $0.dispatch(.passwordChanged(Secret(LineReader.firstLine(ofFile: path))))
                }
            },
            Command("login", "Sign in", means: .dispatch(.loginTapped)),
            .secret("code", "Send the second factor", action: LoginAction.codeSubmitted),
            Command("cancel", "Give up signing in", means: .dispatch(.cancelTapped)),
            Command("logout", "Sign out", means: .dispatch(.logoutTapped)),
            Command("reset", "Empty the form", means: .dispatch(.resetTapped)),
            Command("profile", "Load the profile again", means: .dispatch(.profile(.requested))),
            Command("refresh", "Renew the tokens now", means: .dispatch(.refreshTapped)),
            Command("fake", "Steer the fake server", among: fakeCommands).noting(fakeAccountNotes),
        ]
    }
}
