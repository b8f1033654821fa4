import Files
import LoginConsole
import TestSupport
import Testing

@testable import ReduxConsole

/// An app that includes the login and a counter's console, run in this process.
@MainActor
struct IncludingTests {
    struct Home: Equatable {
        var login = LoginState()
        var count = 0
        var greeting = ""
    }

    enum Action: Equatable {
        case login(LoginAction)
        case counter(Int)
        case greetTapped, leaveTapped
        case greeted(String)
    }

    let folder: Folder
    var app: ConsoleApp<Home, Action>

    init() throws {
        folder = try Folder()
        let authorizer = Authorizer()
        app = ConsoleApp("home", state: Home()) { run in
            let server = run.add(Stub<Secret, String>("greeting") { _ in "hello" })
            run.commands = [Command("nothing", "") {}]
            let greeter = Middleware<Home, Action>.after { action, _, home in
                guard home.login.isLoggedIn else { return .cancel("greet") }
                guard action == .greetTapped else { return .none }
                return .run { send in
                    if let text = try? await authorizer.withToken({ try await server.call($0) }) {
                        send(.greeted(text))
                    }
                }.cancellable(id: "greet")
            }
            return Feature(
                reducer: Reducer { if case .greeted(let text) = $1 { $0.greeting = text } },
                middleware: [greeter])
        }
        app.includeLogin(
            state: \.login,
            action: {
                switch $0 {
                case .login(let action): action
                case .leaveTapped: .logoutTapped
                default: nil
                }
            }, embed: { .login($0) }, authorizer: authorizer)
        app.actions = [
            .command("greet", .greetTapped, ""), .command("leave", .leaveTapped, ""),
            .event("greeted", Action.greeted),
        ]
    }

    func run(_ arguments: String..., script: String? = nil) async throws -> (
        status: Int32, output: String
    ) {
        try folder.write("", to: "out")
        try script.map { try folder.write($0, to: "script") }
        let output = try File(writing: folder.path + "/out")
        let status = await app.run(
            arguments + (script == nil ? [] : [folder.path + "/script"]),
            printer: Printer(program: "home", output: output, errors: output))
        return try (status.rawValue, folder.read("out"))
    }

    @Test func `the login's fields come first, under their usual names, and only once`() throws {
        #expect(
            try app.validated().fields.map(\.name) == loginApp().fields.map(\.name) + [
                "count", "greeting",
            ])
    }

    @Test func `a session, the login's own commands and the app's token all work`() async throws {
        let session = folder.path + "/session"
        let first = "fake restore 0s\nnothing\nexpect revocation none\nexpect profile loaded"
        #expect(try await run("-q", "--session", session, script: first) == (0, ""))
        let second = "greet\nexpect greeting hello\nleave\nexpect requests.logout 1"
        #expect(try await run("-q", "--session", session, script: second) == (0, ""))
        #expect(try !folder.read("session").contains("Token"))
    }

    @Test func `a recording keeps the login's options, and each action's own row`() async throws {
        let recording = folder.path + "/recording"
        let script = "fake account ann pw\nemail ann\npassword pw\nlogin\nleave"
        #expect(
            try await run("-q", "--user-names", "--record", recording, script: script) == (0, ""))
        #expect(try folder.read("recording").contains(#""action":"leave""#))
        #expect(
            try await run("replay", recording) == (0, "7 steps replayed; every field agrees.\n"))
    }

    @Test func `with a server, fake still steers the app's own stubs`() async throws {
        // The script sends no request, so nothing need listen there.
        let outcome = try await run(
            "-q", "--server", "http://127.0.0.1:1", script: "fake hold greeting")
        #expect(outcome == (0, ""))
    }

    @Test mutating func `a search mixes the login's steps with the app's, and its script runs`()
        async throws
    {
        app.rules = [
            .always("Only a user is greeted") { $0.greeting.isEmpty || $0.login.isLoggedIn }
        ]
        let found = try await run("explore", "--faults", "0")
        let lines = found.output.split(separator: "\n")
        #expect(
            lines.suffix(6) == [
                "fake restore 0h # starts from a restored session", "fake release profile 1",
                "greet",
                "fake release greeting 1", "logout",
                "home: broken in 5 steps: Only a user is greeted",
            ])
        let replayed = try await run("-q", script: lines.dropLast().joined(separator: "\n"))
        #expect(replayed.output.hasSuffix("a rule is broken: Only a user is greeted\n"))
    }

    @Test mutating func `an app's own method can be typed, and is searched`() async throws {
        app.makeFeature = { [launch = app.makeFeature] run in
            let link = run.add(Stub<Void, Void>("link") { _ in })
            let fake = try #require(run.fakeAuthAPI)
            run.addSignInMethod("link") { _ in
                try await link.call(())
                return try (fake.tokens(for: "otp@example.com"), nil)
            }
            run.addSignInMethod("foreign") { _ in (Tokens(access: "made up"), "ann@example.com") }
            return try launch(run)
        }
        let script = "login link\nexpect profile.name Otp User\nexpect requests.link 1"
        #expect(try await run("-q", script: script) == (0, ""))
        let found = try await run("explore", "--find", "profile.name=Otp User").output
        #expect(found.contains("login link\nfake release link 1\n"))
        let result = try await run("explore", "--depth", "4")
        #expect(result.status == 0, "\(result.output)")
    }

    @Test mutating func `a method without the login is a mistake in the app`() async throws {
        app = ConsoleApp("home", state: app.initialState) { run in
            run.addSignInMethod("link") { _ in (Tokens(access: "made up"), nil) }
            return Feature(middleware: [])
        }
        let outcome = try await run("-q", script: "state")
        #expect(outcome.status == 70 && outcome.output.contains("needs `includeLogin`"))
    }

    @Test mutating func `a search finds a method that names the wrong user`() async throws {
        app.makeFeature = { [launch = app.makeFeature] run in
            let fake = try #require(run.fakeAuthAPI)
            run.addSignInMethod("link") { _ in
                try (fake.tokens(for: "otp@example.com"), "demo@example.com")
            }
            return try launch(run)
        }
        #expect(
            try await run("explore").output.contains(
                "login link\nhome: broken in 2 steps: Only credentials"))
    }

    @Test mutating func `any console can be included, with its rules`() async throws {
        var counter = ConsoleApp<Int, Int>("counter", state: 0) { _ in
            Feature(reducer: Reducer { $0 += $1 })
        }
        counter.actions = [.command("add", { $0 }, "", trying: [1], undo: { _ in -1 })]
        counter.fields = [Field("total") { $0 }]
        counter.rules = [.always("Small") { $0 < 2 }]
        app.include(
            counter, state: \.count,
            action: { if case .counter(let amount) = $0 { amount } else { nil } },
            embed: { .counter($0) })
        #expect(
            try await run("-q", script: "add 1\nexpect total 1\nundo\nexpect total 0") == (0, ""))
        #expect(
            try await run("explore").output.hasSuffix(
                "add 1\nadd 1\nhome: broken in 2 steps: Small\n"))
    }
}
