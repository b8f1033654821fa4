import Files
import Login
import LoginOAuth
import ReduxConsole
import ReduxSupport

typealias LoginRun = Run<LoginState, LoginAction>

/// The fake or the real server of one run, and all that the console is told about it.
@MainActor
final class LoginBackend: Backend {
    /// The fake is `nil` with `--server`.
    let fake: FakeAuthAPI?
    let run: LoginRun
    let monitor: RequestMonitor
    let exitDelay = ExitDelay()
    /// An app that includes the login adds to these, before the store is created.
    var methods: [String: SignInMethod] = [:]
    var addedMethods: Set<String> = []
    /// The latest sign-in's listener, which may still hold the port that the next one needs.
    var listener: RedirectListener?
    private var storedLogin: SavedLogin?
    private let settings: LoginSettings
    /// What a session file calls the real server.
    private let serverName: String?

    init(for run: LoginRun, settings: LoginSettings) throws {
        self.run = run
        self.settings = settings
        run.initialState.acceptsUserNames = settings.acceptsUserNames
        if let server = try settings.server.connect(for: run) {
            run.clock = .real()
            fake = nil
            serverName = server.name
            monitor = RequestMonitor(server.api, run: run)
        } else {
            let fake = FakeAuthAPI(clock: run.clock)
            self.fake = fake
            serverName = nil
            monitor = RequestMonitor(fake, run: run)
        }
        methods = builtInMethods(of: monitor.api, redirectURL: settings.server.redirectURL)
    }

    func feature(authorizer: Authorizer?) throws -> Feature<LoginState, LoginAction> {
        let file = (run.isInspection ? nil : settings.sessionPath).map {
            SessionFile(path: $0, backend: serverName ?? "fake", run: run)
        }
        // A file that cannot be used ends the run before its first line.
        storedLogin = try file?.load()
        monitor.isSignedInFromFile = storedLogin?.session != nil
        return Feature(reducer: Reducer(returning: loginReducer)) { [weak self] _ in
            guard let self else { return [] }
            // A search launches the app for every path, and has no use for counts or messages.
            if run.isExploring, let fake {
                return loginFeature(api: fake, methods: methods, authorizer: authorizer).middleware
            }
            let login = loginFeature(
                api: monitor, methods: methods, storage: file, authorizer: authorizer,
                onStorageFailure: run.report)
            return [monitor.middleware] + (fake == nil ? exitDelay.middleware : [])
                + login.middleware
        }
    }

    var greeting: [Line] {
        [
            "Type `email EMAIL`, `password`, then `login`. `help` lists every command.",
            serverName.map { "Signing in at \($0.withoutQueries, .bold)." }
                ?? "The demo account is \(FakeAccount.demo.email, .bold); `help fake` has its password.",
        ]
    }

    var commands: [Command] {
        [passwordFileCommand, totpCommand] + methodCommands + fakeCommands + approvalCommands
    }

    var fakes: [FakeEndpoint] { fake?.endpoints ?? [] }

    var probes: [Field<Void>] {
        // The console counts a fake's requests itself.
        let counts = (fake == nil ? RequestKind.allCases : []).map { kind in
            Field<Void>("requests.\(kind.rawValue)", argument: .number("n")) { [monitor] in
                monitor.count(of: kind)
            }
        }
        return counts + [
            Field("revocation", argument: .choice("value")) { [monitor] in monitor.revocation }
        ]
    }

    var details: [(name: String, value: String)] {
        (monitor.state.session.map { [("token", $0.expiry(now: run.clock.now))] } ?? [])
            + (fake == nil ? monitor.openRequests : [])
    }

    var problems: [String] {
        monitor.problems + (settings.server.lastExchange.map { ["last exchange: \($0)"] } ?? [])
    }

    /// The fake's passwords, and the usual example of a base32 key.
    var publishedSecrets: [Secret] {
        ["JBSWY3DPEHPK3PXP"]
            + FakeAccount.builtIn.flatMap { [$0.password, $0.code].compactMap(\.self) }
    }

    var harmlessTexts: Set<String> { monitor.knownUserNames }

    var prelude: [String] {
        get throws {
            guard storedLogin?.session == nil else {
                throw ConsoleError(
                    "save: a script cannot start from the stored session; `logout`, and start again"
                )
            }
            return storedLogin.map { [Command.line("email", [$0.email])] } ?? []
        }
    }

    var isWaitingForPerson: Bool { monitor.state.approval != nil }

    /// A renewal is not listed, because the saved refresh token would be dead if its answer were lost.
    var dispensableEffects: [EffectID] { [.signIn, .profile] }
}

extension Session {
    fileprivate func expiry(now: Duration) -> String {
        guard let left = timeUntilExpiry(now: now) else { return "has no known expiry" }
        guard left > .zero else { return "has expired" }
        return
            "expires in \((left < .seconds(1) ? left : .seconds(left.components.seconds)).script)"
    }
}
