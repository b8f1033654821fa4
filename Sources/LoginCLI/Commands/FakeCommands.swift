import Console
import Login

extension LoginApp {
    static var fakeCommands: [Command<Instruction<LoginApp>>] {
        let kind = Argument<RequestKind>.choice("KIND")
        let email = Argument<String>("EMAIL", mustBe: "an e-mail address") {
            let email = EmailAddress.clean($0)
            return EmailAddress.isValid(email) ? email : nil
        }
        return [
            Command("account", email, .secret("PASSWORD"), "Add or replace an account") {
                email, password in
                onFake { $0.addAccount(email: email, password: password) }
            },
            Command("latency", .duration, "Set how long answers take") { latency in
                onFake { $0.latency = latency }
            },
            Command("fail", kind, .choice("REASON"), "Make the next answer fail") { kind, failure in
                onFake { $0.fail(kind, with: failure) }
            },
            Command("hold", kind, "Leave requests unanswered from now on") { kind in
                onFake { $0.hold(kind) }
            },
            Command(
                "release", kind, Argument.number("N", from: 1).optional,
                "Answer the oldest held request, or the Nth sent"
            ) { kind, number in
                onFake { fake in
                    if fake.release(kind, number: number) { return }
                    let which = number.map { " number \($0)" } ?? ""
                    throw Failure("fake release: no \(kind.rawValue) request\(which) is held")
                }
            },
            Command("resume", kind, "Stop holding, and answer all that are held") { kind in
                onFake { $0.resume(kind) }
            },
            Command("restore", .duration, "Start from a session of the demo account, this old") {
                age in
                .perform { interpreter in
                    let saved = try interpreter.app.fakeToSteer().savedLogin(
                        issuedAt: interpreter.app.clock.now - age)
                    interpreter.dispatch(.sessionRestored(saved))
                }
            },
        ]
    }

    /// These passwords are published, and open nothing but the fake.
    static var fakeAccountNotes: [String] {
        FakeAccount.builtIn.map { account in
            "\(account.email) has the password `\(account.password.reveal())`"
                + (account.code.map { " and the code `\($0.reveal())`." } ?? ".")
        }
    }

    private static func onFake(_ steer: @escaping @MainActor (FakeAuthAPI) throws -> Void)
        -> Instruction<LoginApp>
    {
        .perform { try steer($0.app.fakeToSteer()) }
    }

    private func fakeToSteer() throws(Failure) -> FakeAuthAPI {
        guard let fake else { throw Failure("fake: there is no fake to steer with --server") }
        return fake
    }
}
