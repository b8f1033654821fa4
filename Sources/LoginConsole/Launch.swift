import Files
import Login
import LoginOAuth
import LoginTesting
import ReduxConsole
import ReduxSupport

typealias LoginRun = Run<LoginState, LoginAction>

/// Wires together the services of one run.
@MainActor
func launch(_ run: LoginRun, settings: LoginSettings, authorizer: Authorizer?) throws -> Feature<
    LoginState, LoginAction
> {
    func feature(api: some AuthAPI, storage: SharedSession? = nil) -> Feature<
        LoginState, LoginAction
    > {
        return loginFeature(
            api: api, storage: storage, authorizer: authorizer, onStorageFailure: run.report)
    }
    // A search launches the app for every path, and has no use for commands or messages.
    if run.isExploring { return feature(api: run.makeFake()) }

    run.greeting = ["Type `email EMAIL`, `password`, then `login`. `help` lists every command."]
    run.initialState.acceptsUserNames = settings.acceptsUserNames
    run.commands = [
        Command("password-from", .file, "Take the password from a file's first line") {
            try run.dispatch(.passwordChanged(run.secret(inFile: $0)))
        }
        .explained("It applies while signed out.", example: "password-from ~/password.txt")
        .onlyReading()
    ]
    // A renewal is not listed, because the saved refresh token would be dead if its answer were lost.
    run.dispensableEffects = [.signIn, .profile]

    var lastExchange: Exchange?
    let server = try settings.server.connect(for: run) { exchange in
        lastExchange = exchange
        if settings.server.traces { run.log("\(exchange, .dim)") }
        exchange.warning.map(run.warn)
    }
    let monitor = RequestMonitor(server?.api ?? run.useFake(), server: server?.api, run: run)
    run.commands.insert(run.totpCommand(realServer: server == nil ? nil : monitor), at: 1)
    if let server { run.use(server: server.name, monitor: monitor) }
    run.probes.append(Field("revocation", argument: .choice("value")) { _ in monitor.revocation })
    run.problems = {
        monitor.problems(in: $0) + (lastExchange.map { ["last exchange: \($0)"] } ?? [])
    }
    run.details = { [clock = run.clock] state in
        (state.session.map { [("token", $0.expiry(now: clock.now))] } ?? [])
            + (server == nil ? [] : monitor.details)
    }

    let session = try settings.sessionPath.map {
        try SharedSession(
            file: SessionFile(path: $0, backend: server?.name ?? "fake"), api: monitor,
            run: run)
    }
    let api: any AuthAPI = session ?? monitor
    let observers = [monitor.middleware, session?.middleware].compactMap(\.self)
    return .combine(
        Feature(reducer: Reducer { _, _ in }, middleware: observers),
        feature(api: api, storage: session))
}

extension LoginRun {
    /// The first line of a file.
    func secret(inFile path: String) throws -> Secret {
        let secret = try Secret(LineReader.firstLine(ofFile: path))
        if secret.isEmpty { warn("the first line of \(path) is empty") }
        return secret
    }

    fileprivate func use(server: String, monitor: RequestMonitor) {
        clock = .real()
        greeting.append("Signing in at \(server, .bold).")
        probes = RequestKind.allCases.map { kind in
            Field("requests.\(kind.rawValue)", argument: .number("n")) { _ in
                monitor.count(of: kind)
            }
        }
        commands.append(
            Command("fake", Argument.text("command").optional, "Not with --server") { _ in
                throw ConsoleError("fake: there is no fake to steer with --server")
            }.givingWay())
    }

    fileprivate func makeFake() -> FakeAuthAPI {
        let fake = FakeAuthAPI(clock: clock)
        fake.endpoints.forEach(add)
        services.append(fake)
        return fake
    }

    fileprivate func useFake() -> any AuthAPI {
        let fake = makeFake()
        greeting.append(
            "The demo account is \(FakeAccount.demo.email, .bold); `help fake` has its password.")
        let email = Argument<String>("email", mustBe: "an e-mail address") { [initialState] in
            let email = EmailAddress.clean($0)
            return initialState.acceptsUserNames || EmailAddress.isValid(email) ? email : nil
        }
        // This is the usual example of a base32 key, for `save` to write in place of a real one.
        publish(["JBSWY3DPEHPK3PXP"])
        // These passwords are published, and open nothing but the fake.
        publish(FakeAccount.builtIn.flatMap { [$0.password, $0.code].compactMap(\.self) })
        let accounts = FakeAccount.builtIn.map { account in
            "\(account.email) has the password `\(account.password.reveal())`"
                + (account.code.map { " and the code `\($0.reveal())`." } ?? ".")
        }
        commands += [
            Command(
                "fake account", email.and(.secret("password")), "Add or replace an account",
                notes: accounts, run: fake.addAccount),
            Command("fake restore", .duration, "Start from a demo session that is this old") {
                [self] in
                try dispatch(.sessionRestored(fake.savedLogin(issuedAt: clock.now - $0)))
            },
        ]
        return fake
    }
}

extension Session {
    fileprivate func expiry(now: Duration) -> String {
        guard let left = timeUntilExpiry(now: now) else { return "has no known expiry" }
        guard left > .zero else { return "has expired" }
        return
            "expires in \((left < .seconds(1) ? left : .seconds(left.components.seconds)).script)"
    }
}
