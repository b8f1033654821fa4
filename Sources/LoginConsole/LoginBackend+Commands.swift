import Files
import Login
import LoginOAuth
import ReduxConsole

/// The login's commands that are not one action each.
extension LoginBackend {
    var passwordFileCommand: Command {
        Command("password-from", .file, "Take the password from a file's first line") { [run] in
            try run.dispatch(.passwordChanged(Secret(firstLineOf: run.open($0))))
        }
        .explained("It applies while signed out.", example: "password-from ~/password.txt")
    }

    /// Works out the second factor, and sends it.
    ///
    /// With a real server, a code that is about to expire is passed over. The next one is submitted
    /// at once, and its request is held until it is valid. So a script waits for it, and `cancel`
    /// stops it, as with any request.
    var totpCommand: Command {
        Command("totp", .secret("key"), "Send the code for a base32 key or an otpauth:// URL") {
            [self] key in
            do {
                let totp = try TOTP(key)
                let time = fake == nil ? totp.sendingTime(from: run.clock.now) : run.clock.now
                monitor.earliestCodeTime = time
                try run.dispatch(.codeSubmitted(totp.code(at: time)))
            } catch let error as ValidationError {
                throw ConsoleError("totp: \(error)")
            }
        }
    }

    var fakeCommands: [Command] {
        guard let fake else {
            let refusal = Command("fake", Argument.text("command").optional, "Not with --server") {
                _ in
                throw ConsoleError("fake: there is no fake to steer with --server")
            }
            return [refusal.givingWay()]
        }
        let email = Argument<String>("email", mustBe: "an e-mail address") { [run] in
            let email = EmailAddress.clean($0)
            return run.initialState.acceptsUserNames || EmailAddress.isValid(email) ? email : nil
        }
        let accounts = FakeAccount.builtIn.map { account in
            "\(account.email) has the password `\(account.password.reveal())`"
                + (account.code.map { " and the code `\($0.reveal())`." } ?? ".")
        }
        return [
            Command("fake offline", "Fail every request with `network`") { fake.setOffline(true) },
            Command("fake online", "End `fake offline`") { fake.setOffline(false) },
            Command(
                "fake account", email.and(.secret("password")), "Add or replace an account",
                notes: accounts,
                run: fake.addAccount),
            Command("fake restore", .duration, "Start from a demo session that is this old") {
                [run] in
                try run.dispatch(.sessionRestored(fake.savedLogin(issuedAt: run.clock.now - $0)))
            },
        ]
    }
}

extension Secret {
    /// The first line of a file. An empty one is refused, since that is how a missing secret looks.
    init(firstLineOf file: File) throws(FileError) {
        var reader = LineReader(file)
        let line = try reader.next()
        if let problem = line?.problem {
            throw FileError(.read, file.name, reason: problem.description)
        }
        guard let text = line?.text, !text.isEmpty else {
            throw FileError(
                .read, file.name, reason: "its first line is empty; put the secret there")
        }
        self.init(text)
    }
}
